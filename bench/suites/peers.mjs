// The same graphs through Wavework, on both of OpenAI's APIs, and through its peers: whole processes, and one mock model.
import { contenders, installPeer } from "../peers/contenders.mjs";
import { chosen, medians, ratio, table } from "../support/figures.mjs";
import { checkCalls, criticalPath } from "../support/graph.mjs";
import { timeNode } from "../support/process.mjs";
import { withProject } from "../support/project.mjs";
import { withServer } from "../support/server.mjs";
import { workloads } from "../support/workloads.mjs";

/** A run that takes longer is not repeated. */
const SLOW_MS = 10_000;
/** Those whose schedules differ. */
const WITH_LATENCIES = ["chat", "eager", "graphai", "langgraph"];

function measure({ files, args, path }, graph, { env, takeStats }) {
  return withProject(files(graph), async (cwd) => {
    await takeStats();
    const figures = await timeNode(args, { cwd, env: { ...env, NODE_ENV: "production" }, timeoutMs: 120_000 });
    const stats = await takeStats();
    checkCalls(graph, stats);
    if (stats.requestsByPath[path] !== stats.requests) throw new Error(`not every request went to ${path}`);
    if (graph.streamed && stats.streamed !== stats.requests) throw new Error("not every reply was streamed");
    return { ...figures, makespanMs: stats.lastResponseAt - stats.firstRequestAt };
  });
}

/** The figures of each contender, by its name. A peer that fails has none, and is not tried again on this graph. */
async function compare(names, workload, graph, server, runs) {
  const final = new Map();
  async function attempt(name) {
    if (final.has(name)) return final.get(name);
    try {
      const figures = await measure(contenders[name], graph, server);
      if (figures.wallMs > SLOW_MS) final.set(name, figures);
      return figures;
    } catch (error) {
      if (contenders[name].isOurs) throw error;
      console.log(`\n${contenders[name].title} failed on ${workload}: ${error.message.split("\n")[0]}`);
      final.set(name, {});
      return {};
    }
  }
  const measures = names.map((name) => () => attempt(name));
  const all = await medians(runs, measures);
  return Object.fromEntries(names.map((name, at) => [name, final.get(name) ?? all[at]]));
}

const titlesOf = (names) => names.map((name) => contenders[name].title);

/** One figure of each contender, and its ratios: each of `targets` is `[ours, peer, the most that it should be]`. */
function reportFigure(title, key, results, targets) {
  const names = Object.keys(results[0].figures);
  const compared = targets.filter(([ours, peer]) => names.includes(ours) && names.includes(peer));
  const heads = compared.map(([ours, peer, most]) => `${titlesOf([ours, peer]).join(" ÷ ")} (≤ ${most})`);
  const rows = results.map(({ workload, figures }) => [
    workload,
    ...names.map((name) => figures[name][key]),
    ...compared.map(([ours, peer, most]) => ratio(figures[ours][key], figures[peer][key], most)),
  ]);
  console.log(`\n${title}`);
  table(["Workload", ...titlesOf(names), ...heads], rows);
}

function reportInstant(results) {
  reportFigure("Wall time in ms, with a model that answers at once:", "wallMs", results, [
    ["chat", "graphai", 0.5],
    ["responses", "graphai", 0.5],
    ["chat", "langgraph", 0.33],
  ]);
  reportFigure("Peak memory in MiB:", "rssMb", results, [["chat", "graphai", 1]]);
}

function reportMakespans(results) {
  const names = Object.keys(results[0].figures);
  const rows = results.map(({ workload, graph, figures }) => {
    const shortest = shortestMakespan(graph);
    const targets = shortest === criticalPath(graph) ? { eager: 1.02 } : {};
    return [workload, shortest, ...names.map((name) => ratio(figures[name].makespanMs, shortest, targets[name]))];
  });
  console.log("\nFirst request to last reply, as a multiple of the shortest possible (eager, if uneven: ≤ 1.02):");
  table(["Workload", "Shortest, ms", ...titlesOf(names)], rows);
}

function shortestMakespan(graph) {
  const work = graph.tasks.reduce((sum, { ms }) => sum + ms, 0);
  return Math.max(criticalPath(graph), work / graph.concurrency);
}

export default async function peers({ runs, only, contenders: wanted }) {
  const cases = chosen(workloads, only);
  const names = chosen(contenders, wanted).map(([name]) => name);
  for (const { folder } of names.map((name) => contenders[name])) if (folder) installPeer(folder);
  await withServer(async (server) => {
    // Unmeasured: these warm the server's compiler, the disk's cache and Wavework's code cache.
    await measure(contenders.floor, workloads["layered-10000"](), server);
    await compare(names, "the warm-up", workloads["chain-200"](), server, 1);

    const scheduled = wanted ? names : WITH_LATENCIES;
    const [instant, delayed] = [[], []];
    for (const [workload, make] of cases) {
      const graph = make();
      // The model's latencies decide the time of a delayed graph, so one run is enough.
      if (criticalPath(graph))
        delayed.push({ workload, graph, figures: await compare(scheduled, workload, graph, server, 1) });
      else instant.push({ workload, figures: await compare(names, workload, graph, server, runs) });
    }
    if (instant.length) reportInstant(instant);
    if (delayed.length) reportMakespans(delayed);
  });
}
