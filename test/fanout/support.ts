import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { onTestFinished, vi } from "vitest";
import { latch, modelServer } from "../support/model-server.ts";
import { project } from "../support/project.ts";

export const ONE_TASK = { inputs: { word: {} }, tasks: [{ prompt: "say {inputs.word}" }] };
export const TWO_TASKS = { ...ONE_TASK, tasks: [...ONE_TASK.tasks, { prompt: "again {previous}" }] };
export const FANOUT = "fanout spec.yaml --items rows.txt";

export const words = (count) => Array.from({ length: count }, (_, index) => `w${index}`);
export const echo = ({ prompt }) => `<${prompt}>`;
export const until = (check) => vi.waitUntil(check, { timeout: 45_000, interval: 50 });

/** A project with a spec and its rows, and ways to look at its latest batch. */
export function batchProject({ spec = ONE_TASK, rows = 3, files = {}, env = {} } = {}) {
  const here = project({ "spec.yaml": spec, "rows.txt": words(rows).join("\n"), ...files }, env);
  const folder = () => `.wavework/batches/${readdirSync(here.path(".wavework/batches")).sort().at(-1)}`;
  const names = () => readdirSync(here.path(folder()));
  const owner = () =>
    Number.parseInt(here.read(`${folder()}/lock.${names().filter((name) => name.startsWith("lock.")).length}`), 10);
  const isAlive = (pid) => {
    try {
      return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
    } catch {
      return false;
    }
  };
  const detached = [];
  onTestFinished(() => {
    for (const pid of detached.filter(isAlive)) process.kill(pid, "SIGKILL");
  });
  return {
    ...here,
    folder,
    /** Starts a batch in the background, and gives the id of its process beside what was printed. */
    async detach(args, options) {
      const ended = await here.run(args, options);
      if (ended.code) throw new Error(ended.stderr);
      detached.push(owner());
      return { ...ended, pid: detached.at(-1) };
    },
    stored: () =>
      names()
        .map((name) => here.read(`${folder()}/${name}`))
        .join(""),
    results: async () => (await here.run("results")).stdout.trim().split("\n").map(JSON.parse),
    ended: () => until(() => here.json("show").then((shown) => shown.status !== "running" && shown)),
  };
}

/** A model that holds back the replies for which `holds` is true, until `release`. It notes the most calls at once. */
export async function holdingModel(holds = (_request) => true) {
  const gate = latch();
  const seen = { held: 0, open: 0, most: 0 };
  const server = await modelServer(async (request) => {
    seen.most = Math.max(seen.most, ++seen.open);
    if (holds(request)) {
      seen.held++;
      await gate.opened;
    }
    seen.open--;
    return echo(request);
  });
  return { ...server, seen, release: gate.open, prompts: () => server.requests.map(({ prompt }) => prompt) };
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((closed) => server.close(closed));
  return port;
}

/** A Redis of the test's own. `history` gives every write that it has been sent. */
export async function startRedis(...settings) {
  const { dir, path } = project();
  const port = await freePort();
  const args = [
    "--port",
    port,
    "--bind",
    "127.0.0.1",
    "--dir",
    dir,
    "--save",
    "",
    "--appendonly",
    "yes",
    "--appendfsync",
    "no",
  ];
  const server = spawn("redis-server", [...args, ...settings].map(String));
  onTestFinished(() => void server.kill("SIGKILL"));
  let log = "";
  server.stdout.on("data", (text) => (log += text));
  await until(() => log.includes("Ready to accept"));
  const history = () =>
    readdirSync(dir, { recursive: true })
      .filter((name) => name.endsWith(".aof"))
      .map((name) => readFileSync(path(name), "utf8"))
      .join("");
  return { url: `redis://127.0.0.1:${port}`, port, history };
}

/** A worker in a folder of its own. */
export async function startWorker(url, env, { flags = [], files = {} } = {}) {
  const home = project(files, env);
  const worker = home.start(["worker", "--queue", url, ...flags]);
  await until(() => /Waiting for rows|error:/.test(worker.seen.stderr));
  if (!worker.seen.stderr.includes("Waiting for rows")) throw new Error(worker.seen.stderr);
  return { ...worker, home };
}
