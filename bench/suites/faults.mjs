// 1,000 tasks against a server that fails 30% of requests. Every task must be done, and the usage must be exact.
import { table } from "../support/figures.mjs";
import { checkCalls, toSpec } from "../support/graph.mjs";
import { timeCli } from "../support/process.mjs";
import { withProject } from "../support/project.mjs";
import { withServer } from "../support/server.mjs";
import { grid, upTo } from "../support/workloads.mjs";

// Each wave waits for its unluckiest task, so few and wide waves keep the run short.
const graph = { ...grid(4, 250, { parents: upTo(3) }), concurrency: 250 };
const spec = `providers:\n  openai: { with: { idle_timeout: 2s } }\n${toSpec(graph)}`;

async function survive(cwd, { env, takeStats }) {
  const { wallMs, stdout } = await timeCli(["run", "spec.yaml", "--json"], { cwd, env, timeoutMs: 600_000 });
  const { tasks, usage } = JSON.parse(stdout);
  const stats = await takeStats();
  const done = Object.values(tasks).filter(({ status }) => status === "done").length;
  const counts = Object.entries(stats.usage).map(([name, served]) => [name, usage[name], served]);

  table(["Fault", "Requests"], [...Object.entries(stats.faults).sort(), ["none", stats.usage.calls]]);
  table(["Count", "Wavework", "The server"], [["tasks done", done, stats.calls.length], ...counts]);
  console.log(`\nThe run took ${(wallMs / 1000).toFixed(1)} s.`);
  checkCalls(graph, stats);
  if (done !== graph.tasks.length) throw new Error(`only ${done} tasks are done`);
  if (counts.some(([, ours, served]) => ours !== served)) throw new Error("the usage differs from the server's count");
}

export default () =>
  withServer((server) => withProject({ "spec.yaml": spec }, (cwd) => survive(cwd, server)), { faults: 0.3 });
