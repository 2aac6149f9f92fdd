// Batches: the rate and memory of one process, and what a second worker adds.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { chosen, medians, ratio, table } from "../support/figures.mjs";
import { promptFor } from "../support/graph.mjs";
import { timeCli } from "../support/process.mjs";
import { cli, withProject } from "../support/project.mjs";
import { withServer } from "../support/server.mjs";

const FANOUT = ["fanout", "spec.yaml", "--items", "rows.csv", "--wait"];
const atLeast = (value, target, digits) => `${value.toFixed(digits)}${value < target ? " (missed)" : ""}`;

const filesFor = (rows, ms) => ({
  "spec.yaml": JSON.stringify({
    inputs: { id: {} },
    tasks: [{ prompt: promptFor({ id: "r{inputs.id}", ms, chars: 200 }) }],
  }),
  "rows.csv": `id,note\n${Array.from({ length: rows }, (_, row) => `${row},a column that is only kept`).join("\n")}`,
});

/** Runs a batch and reads it back. Throws unless each row cost one request and has its own answer, in order. */
function measure(rows, ms, flags, { env, takeStats }) {
  return withProject(filesFor(rows, ms), async (cwd) => {
    const figures = await timeCli([...FANOUT, ...flags], { cwd, env });
    const { requests } = await takeStats();
    const results = await timeCli(["results"], { cwd });
    const show = await timeCli(["show"], { cwd });
    const right = results.stdout.split("\n").filter((line, row) => line.includes(`"out-of-r${row} `)).length;
    if (requests !== rows || right !== rows)
      throw new Error(`${requests} requests and ${right} results for ${rows} rows`);
    return {
      ...figures,
      rate: rows / (figures.wallMs / 1000),
      resultsMs: results.wallMs,
      resultsMb: results.rssMb,
      showMs: show.wallMs,
      showMb: show.rssMb,
    };
  });
}

async function local(runs, server) {
  const sizes = [10_000, 100_000];
  const taken = await medians(
    runs,
    sizes.map((rows) => () => measure(rows, 0, ["--concurrency", "64"], server)),
  );
  table(
    ["Rows", "Rows a second (≥ 2,000)", "MiB (≤ 190)", "Growth", "results, ms", "MiB", "show, ms", "MiB"],
    taken.map(({ rate, rssMb, resultsMs, resultsMb, showMs, showMb }, at) => [
      sizes[at],
      atLeast(rate, 2000, 0),
      rssMb,
      ratio(rssMb, taken[0].rssMb, 1.3),
      resultsMs,
      resultsMb,
      showMs,
      showMb,
    ]),
  );
}

/** Calls `use` while a program runs, once it has printed `ready`. */
async function whileRunning([command, ...args], options, ready, use) {
  const child = spawn(command, args, options);
  try {
    await new Promise((resolve, reject) => {
      for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => text.includes(ready) && resolve());
      child.on("error", reject).on("exit", () => reject(new Error(`${command} ended before it was ready`)));
    });
    return await use();
  } finally {
    child.kill("SIGKILL");
  }
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function workers(runs, server) {
  async function measureWith(count) {
    const port = await freePort();
    const queue = ["--queue", `redis://127.0.0.1:${port}`];
    const worker = [process.execPath, cli, "worker", ...queue, "--concurrency", "16"];
    return withProject({}, (cwd) => {
      const start = (left) =>
        left
          ? whileRunning(worker, { cwd, env: server.env }, "Waiting", () => start(left - 1))
          : measure(1280, 200, queue, server);
      const redis = ["redis-server", "--port", String(port), "--bind", "127.0.0.1", "--save", ""];
      return whileRunning(redis, { cwd }, "Ready to accept", () => start(count));
    });
  }
  const [one, two] = await medians(runs, [() => measureWith(1), () => measureWith(2)]);
  table(
    ["Work", "One worker, rows a second", "Two", "Gain (≥ 1.8)"],
    [["1,280 rows of 200 ms, 16 at once on each worker", one.rate, two.rate, atLeast(two.rate / one.rate, 1.8, 2)]],
  );
}

export default ({ runs, only }) =>
  withServer(async (server) => {
    for (const [, run] of chosen({ local, workers }, only)) await run(runs, server);
  });
