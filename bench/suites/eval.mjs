// An evaluation against a plain batch of the same rows.
import { chosen, medians, ratio, table } from "../support/figures.mjs";
import { promptFor } from "../support/graph.mjs";
import { timeCli } from "../support/process.mjs";
import { withProject } from "../support/project.mjs";
import { withServer } from "../support/server.mjs";

const SIZES = { 1000: 1000, 100000: 100_000 };
const FLAGS = ["--concurrency", "64", "--json"];

const filesFor = (rows) => ({
  "spec.yaml": JSON.stringify({
    inputs: { id: {} },
    tasks: [{ prompt: promptFor({ id: "r{inputs.id}", ms: 0, chars: 200 }) }],
    expect: [{ contains: "{case.label} " }],
  }),
  // One label in ten is wrong.
  "rows.csv": `id,label\n${Array.from({ length: rows }, (_, row) => `${row},out-of-${row % 10 ? "r" : "x"}${row}`).join("\n")}`,
});

async function measure(cwd, rows, { env }) {
  const batch = await timeCli(["fanout", "spec.yaml", "--items", "rows.csv", "--wait", ...FLAGS], { cwd, env });
  const evaluation = await timeCli(["eval", "spec.yaml", "--cases", "rows.csv", ...FLAGS], { cwd, env });
  const report = await timeCli(["report"], { cwd });
  const [{ total, rate }] = JSON.parse(evaluation.stdout).variants;
  if (JSON.parse(batch.stdout).rows.done !== rows || total !== rows || rate !== 0.9)
    throw new Error(`${total} of ${rows} cases were scored, at a rate of ${rate}`);
  return { batchMs: batch.wallMs, batchMb: batch.rssMb, ...evaluation, reportMs: report.wallMs };
}

export default ({ runs, only }) =>
  withServer(async (server) => {
    const rows = [];
    for (const [, size] of chosen(SIZES, only)) {
      const [taken] = await medians(runs, [() => withProject(filesFor(size), (cwd) => measure(cwd, size, server))]);
      const { batchMs, batchMb, wallMs, rssMb, reportMs } = taken;
      rows.push([size, batchMs, wallMs, ratio(wallMs, batchMs, 1.3), batchMb, rssMb, reportMs]);
    }
    table(["Cases", "fanout, ms", "eval, ms", "Ratio (≤ 1.3)", "fanout, MiB", "eval, MiB", "report, ms"], rows);
  });
