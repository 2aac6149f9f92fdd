// Ten times the work may take at most eleven times the time and memory, and the largest runs have a limit on memory.
import { chosen, medians, ratio, table } from "../support/figures.mjs";
import { promptFor, toSpec } from "../support/graph.mjs";
import { timeCli } from "../support/process.mjs";
import { withProject } from "../support/project.mjs";
import { withServer } from "../support/server.mjs";
import { grid, upTo } from "../support/workloads.mjs";

const ofGraph = (graph) => ({ spec: toSpec(graph), calls: graph.tasks.length });

function ofItems(calls) {
  const task = { for_each: [...Array(calls).keys()], prompt: promptFor({ id: "i{item}", ms: 0, chars: 200 }) };
  return { spec: JSON.stringify({ limits: { concurrency: 64 }, tasks: [task] }), calls };
}

const layered = (size) => ofGraph(grid(size / 50, 50, { parents: upTo(3) }));

const growing = {
  layered: { size: 1000, unit: "tasks", make: layered },
  chain: { size: 500, unit: "tasks", make: (size) => ofGraph(grid(size, 1)) },
  wide: { size: 1000, unit: "tasks", make: (size) => ofGraph(grid(1, size)) },
  items: { size: 1000, unit: "items", make: ofItems },
  reports: { size: 100_000, unit: "characters", make: (chars) => ofGraph(grid(5, 10, { chars })) },
};

const largest = { "layered-100000": { make: layered }, "items-100000": { make: ofItems } };
const MOST_MB = { run: 413, resume: 631 };

async function timeCalls(args, calls, cwd, { env, takeStats }) {
  const figures = await timeCli(args, { cwd, env });
  const { requests } = await takeStats();
  if (requests !== calls) throw new Error(`${requests} requests where ${calls} were due`);
  return figures;
}

async function growthRow(name, { size, unit, make }, runs, server) {
  const measures = [make(size), make(size * 10)].map(
    ({ spec, calls }) =>
      () =>
        withProject({ "spec.yaml": spec }, (cwd) => timeCalls(["run", "spec.yaml"], calls, cwd, server)),
  );
  const [small, large] = await medians(runs, measures);
  const growth = (key) => [small[key], large[key], ratio(large[key], small[key], 11)];
  return [`${name}, from ${size.toLocaleString("en-US")} ${unit}`, ...growth("wallMs"), ...growth("rssMb")];
}

/** Measured once, since it takes long and its memory varies little. */
function memoryRow(name, { make }, server) {
  const { spec, calls } = make(100_000);
  return withProject({ "spec.yaml": spec }, async (cwd) => {
    const run = await timeCalls(["run", "spec.yaml"], calls, cwd, server);
    const resume = await timeCalls(["resume"], 0, cwd, server);
    const cells = ({ wallMs, rssMb }, most) => [wallMs, rssMb, ratio(rssMb, most, 1)];
    return [name, ...cells(run, MOST_MB.run), ...cells(resume, MOST_MB.resume)];
  });
}

export default ({ runs, only }) =>
  withServer(async (server) => {
    const [growth, memory] = [[], []];
    for (const [name, work] of chosen({ ...growing, ...largest }, only)) {
      if (name in growing) growth.push(await growthRow(name, work, runs, server));
      else memory.push(await memoryRow(name, work, server));
    }
    if (growth.length) table(["Work", "ms", "× 10, ms", "Growth (≤ 11)", "MiB", "× 10, MiB", "Growth (≤ 11)"], growth);
    if (memory.length)
      table(["Work", "`run`, ms", "MiB", `÷ ${MOST_MB.run}`, "`resume`, ms", "MiB", `÷ ${MOST_MB.resume}`], memory);
  });
