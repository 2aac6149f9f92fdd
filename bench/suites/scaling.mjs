// Ten times the work may take at most eleven times the time and memory.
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

const cases = {
  layered: { size: 1000, unit: "tasks", make: (size) => ofGraph(grid(size / 50, 50, { parents: upTo(3) })) },
  chain: { size: 500, unit: "tasks", make: (size) => ofGraph(grid(size, 1)) },
  wide: { size: 1000, unit: "tasks", make: (size) => ofGraph(grid(1, size)) },
  items: { size: 1000, unit: "items", make: ofItems },
  reports: { size: 100_000, unit: "characters", make: (chars) => ofGraph(grid(5, 10, { chars })) },
};

function measure({ spec, calls }, { env, takeStats }) {
  return withProject({ "spec.yaml": spec }, async (cwd) => {
    const figures = await timeCli(["run", "spec.yaml"], { cwd, env });
    const { requests } = await takeStats();
    if (requests !== calls) throw new Error(`${requests} requests where ${calls} were due`);
    return figures;
  });
}

export default ({ runs, only }) =>
  withServer(async (server) => {
    const rows = [];
    for (const [name, { size, unit, make }] of chosen(cases, only)) {
      const measures = [make(size), make(size * 10)].map((job) => () => measure(job, server));
      const [small, large] = await medians(runs, measures);
      const growth = (key) => [small[key], large[key], ratio(large[key], small[key], 11)];
      rows.push([`${name}, from ${size.toLocaleString("en-US")} ${unit}`, ...growth("wallMs"), ...growth("rssMb")]);
    }
    table(["Work", "ms", "× 10, ms", "Growth (≤ 11)", "MiB", "× 10, MiB", "Growth (≤ 11)"], rows);
  });
