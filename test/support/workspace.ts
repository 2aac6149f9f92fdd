import { execFileSync } from "node:child_process";
import { randomInt } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { onTestFinished } from "vitest";
import { openWorkspace } from "../../packages/core/src/workspace/open-workspace.ts";
import { tools } from "../../packages/plugins/src/tools/plugin.ts";

export const SANDBOX = { network: false, writable: [] };

/** Runs git in a folder, with nobody's own settings. */
export function git(cwd, args, input = "") {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  const env = { PATH: process.env.PATH, GIT_OPTIONAL_LOCKS: "0" };
  return execFileSync("git", [...identity, ...args.split(" ")], { cwd, env, input, encoding: "utf8", stdio: "pipe" });
}

export function commitAll(folder) {
  for (const args of ["init -q", "add -A", "commit -q --allow-empty -m first"]) git(folder, args);
}

/** Opens a folder as a run with a writer does. */
export async function open(root, { sandbox, sources = [], env = {}, run = "one" } = {}) {
  const folder = `${root}/.wavework/runs/${run}`;
  mkdirSync(folder, { recursive: true });
  const workspace = await openWorkspace({
    root,
    sources: sources.map((source) => `${root}/${source}`),
    env: { PATH: process.env.PATH, HOME: process.env.HOME, ...env },
    folder,
    guard: { folder, sandbox },
  });
  onTestFinished(() => workspace.close());
  const { signal } = new AbortController();
  const exec = (command, options = {}) => workspace.exec(command, options, signal);

  /** A task's view of the files, and `call` for its tools. */
  function as(task, writer = true) {
    const files = workspace.visit({ task, writer, seen: new Map() });
    return { ...files, call: async (name, input) => tools.tools[name].run(input, { workspace: files, exec, signal }) };
  }

  const changes = async () => (await workspace.diff()).map(({ status, path }) => `${status} ${path}`);
  const patch = async () => (await workspace.diff()).map((change) => change.patch).join("");
  const execUntil = (command, aborted) => workspace.exec(command, {}, aborted);
  return { ...workspace, folder, exec, execUntil, as, changes, patch };
}

function commandLines() {
  if (!existsSync("/proc/self")) return execFileSync("ps", ["-A", "-o", "args="], { encoding: "utf8" }).split("\n");
  return readdirSync("/proc").flatMap((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ");
    } catch {
      return [];
    }
  });
}

/** A long command that nothing else on the machine runs, and a count of its live processes. */
export function sleeper() {
  const command = `sleep 90.${randomInt(1e9)}`;
  return { command, count: () => commandLines().filter((line) => line.trim() === command).length };
}
