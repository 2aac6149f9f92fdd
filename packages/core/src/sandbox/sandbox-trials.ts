// What ordinary work needs of a sandbox, tried with a run's own view of a scratch workspace.
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { allowedEnvironment, type ExecResult } from "@wavework/sdk";
import { messageOf } from "../diagnostics/diagnostic.ts";
import type { Env } from "../spec/secrets.ts";
import { makeSandbox } from "./make-sandbox.ts";
import { findProgram } from "./programs.ts";
import { complaintOf, runProcess } from "./run-process.ts";
import { viewOf } from "./sandbox-view.ts";

type Run = (argv: string[]) => Promise<ExecResult>;

/** Connects to the port that it is given, or else to a server of its own. It prints "connected", or why not. */
const CONNECT = `
const net = require("node:net");
const server = net.createServer((socket) => socket.end()).unref();
const say = (text) => require("node:fs").writeSync(1, text);
function connect(port) {
  const socket = net.connect(port, "127.0.0.1", () => { say("connected"); socket.destroy(); });
  socket.on("error", (error) => say(error.message));
}
server.on("error", (error) => say(error.message));
if (process.argv[1]) connect(Number(process.argv[1]));
else server.listen(0, "127.0.0.1", () => connect(server.address().port));`;

/** Returns what went wrong, if anything did. */
export async function failedTrial(env: Env): Promise<string | undefined> {
  let root: string | undefined;
  try {
    root = realpathSync(mkdtempSync(join(tmpdir(), "wavework-probe-")));
    const { inside, outside } = runnersIn(root, env);
    const git = findProgram("git", env.PATH) && tryGit(inside, outside);
    return (await Promise.all([git, tryListening(inside), tryClosedPort(inside)])).find(Boolean);
  } catch (error) {
    return `the sandbox could not be tried: ${messageOf(error)}`;
  } finally {
    if (root) rmSync(root, { recursive: true, force: true });
  }
}

function runnersIn(root: string, env: Env): { inside: Run; outside: Run } {
  const runFolder = join(root, ".wavework");
  mkdirSync(runFolder);
  const view = viewOf({ root, env, sources: [] }, { network: false, writable: [] }, runFolder)();
  const launch = { cwd: root, env: allowedEnvironment(env), timeoutMs: 30_000 };
  return {
    inside: (argv) => makeSandbox(view, env).run({ ...launch, argv }),
    outside: (argv) => runProcess({ ...launch, argv }),
  };
}

async function tryGit(inside: Run, outside: Run): Promise<string | undefined> {
  const result = await inside(["git", "init", "--quiet", "inside"]);
  if (result.code === 0) return undefined;
  // A Mac with no developer tools has a git that works nowhere.
  const worksOutside = (await outside(["git", "init", "--quiet", "outside"])).code === 0;
  return worksOutside ? `git fails in the sandbox: ${complaintOf(result)}` : undefined;
}

async function tryListening(inside: Run): Promise<string | undefined> {
  const result = await inside([process.execPath, "-e", CONNECT]);
  if (result.stdout === "connected") return undefined;
  return `a test cannot use a local port in the sandbox: ${result.stdout || complaintOf(result)}`;
}

async function tryClosedPort(inside: Run): Promise<string | undefined> {
  const server = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  try {
    await once(server, "listening");
    const { port } = server.address() as AddressInfo;
    const { code, stdout } = await inside([process.execPath, "-e", CONNECT, String(port)]);
    const refused = code === 0 && stdout !== "connected";
    return refused ? undefined : "the sandbox does not keep commands from this machine's own services";
  } finally {
    server.close();
  }
}
