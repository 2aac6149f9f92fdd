// The same graphs through Wavework and its peers, as whole processes, against one mock model.
import { contenders, installPeer } from "../peers/contenders.mjs";
import { chosen, medians, ratio, table } from "../support/figures.mjs";
import { checkCalls, criticalPath } from "../support/graph.mjs";
import { timeNode } from "../support/process.mjs";
import { withProject } from "../support/project.mjs";
import { withServer } from "../support/server.mjs";
import { workloads } from "../support/workloads.mjs";

const names = Object.keys(contenders);

function measure({ files, args }, graph, { env, takeStats }) {
  return withProject(files(graph), async (cwd) => {
    await takeStats();
    const figures = await timeNode(args, { cwd, env: { ...env, NODE_ENV: "production" }, timeoutMs: 120_000 });
    const stats = await takeStats();
    checkCalls(graph, stats);
    return { ...figures, makespanMs: stats.lastResponseAt - stats.firstRequestAt };
  });
}

/** Each contender's figures. A peer that fails has none, and is not tried again on this graph. */
function compare(workload, graph, server, runs) {
  const failed = new Set();
  const attempt = async (name) => {
    if (failed.has(name)) return {};
    return measure(contenders[name], graph, server).catch((error) => {
      if (name.startsWith("Wavework")) throw error;
      failed.add(name);
      console.log(`\n${name} failed on ${workload}: ${error.message.split("\n")[0]}`);
      return {};
    });
  };
  const measures = names.map((name) => () => attempt(name));
  return medians(runs, measures).then((all) => all.map((figures, at) => (failed.has(names[at]) ? {} : figures)));
}

function report(results) {
  const section = (title, rows, head, cells) => {
    if (!rows.length) return;
    console.log(`\n${title}`);
    table(
      ["Workload", ...head],
      rows.map((row) => [row.workload, ...cells(row.figures, row)]),
    );
  };
  const instant = results.filter(({ path }) => !path);
  section(
    "Wall time in ms, with a model that answers at once:",
    instant,
    [...names, "÷ GraphAI (≤ 0.5)", "÷ LangGraph.js (≤ 0.33)"],
    (figures) => {
      const walls = figures.map(({ wallMs }) => wallMs);
      const [ours, , graphai, langgraph] = walls;
      return [...walls, ratio(ours, graphai, 1 / 2), ratio(ours, langgraph, 1 / 3)];
    },
  );
  section("Peak memory in MiB:", instant, [...names, "÷ GraphAI (≤ 1)"], (figures) => {
    const peaks = figures.map(({ rssMb }) => rssMb);
    return [...peaks, ratio(peaks[0], peaks[2], 1)];
  });
  section(
    "First request to last reply, as a multiple of the shortest possible (eager, on uneven latencies: ≤ 1.02):",
    results.filter(({ path }) => path),
    ["Shortest, ms", ...names],
    (figures, { path, target }) => [
      path,
      ...figures.map(({ makespanMs }, at) => ratio(makespanMs, path, at === 1 ? target : undefined)),
    ],
  );
}

export default async function peers({ runs, only }) {
  const cases = chosen(workloads, only);
  installPeer("graphai");
  installPeer("langgraph");
  await withServer(async (server) => {
    // Warms the server's compiler.
    await measure(contenders.Floor, workloads["layered-10000"](), server);
    const results = [];
    for (const [workload, make] of cases) {
      const graph = make();
      const work = graph.tasks.reduce((sum, { ms }) => sum + ms, 0);
      const path = Math.max(criticalPath(graph), work / graph.concurrency);
      const target = path === criticalPath(graph) ? 1.02 : undefined;
      results.push({ workload, path, target, figures: await compare(workload, graph, server, runs) });
    }
    report(results);
  });
}
