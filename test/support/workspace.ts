import { execFileSync } from "node:child_process";
import { randomInt } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { createPool } from "../../packages/core/src/checkout/pool.ts";
import { freshWork } from "../../packages/core/src/checkout/run-tree.ts";
import { openWorkshop } from "../../packages/core/src/checkout/workshop.ts";
import { createControl } from "../../packages/core/src/control/control.ts";
import { describeChanges } from "../../packages/core/src/git/describe.ts";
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

/** Opens a checkout of a folder, as a writer gets it. `path`, `read` and `write` are the checkout's. */
export async function open(root, { sandbox, sources = [], env = {}, run = "one" } = {}) {
  const folder = `${root}/.wavework/runs/${run}`;
  mkdirSync(folder, { recursive: true });
  const options = {
    root,
    sources: sources.map((source) => `${root}/${source}`),
    env: { PATH: process.env.PATH, HOME: process.env.HOME, ...env },
    folder,
    hasWriter: true,
  };
  const workspace = openWorkspace(options);
  const workshop = await openWorkshop({ ...options, sandbox });
  onTestFinished(async () => {
    await workspace.close();
    workshop.scratch.close({ keepInstalled: false });
  });
  const { tree, outside } = await workshop.readWorkspace();
  const start = { work: freshWork(tree), base: tree, outside, ignored: new Set(), deleted: [], folders: [] };
  const checkout = await createPool({ workshop, workspace, control: createControl() }, 1).open(start);
  const { signal } = new AbortController();
  const exec = (command, given = {}) => checkout.exec(command, given, signal);

  /** A task's view of the files, and `call` for its tools. */
  function as(task, writer = true) {
    const files = checkout.visit({ task, writer, seen: new Map() });
    return { ...files, call: async (name, input) => tools.tools[name].run(input, { workspace: files, exec, signal }) };
  }

  async function changes() {
    const work = await checkout.save();
    return (await describeChanges(workshop.store, work.from, work.tree)).map(({ status, path }) => `${status} ${path}`);
  }

  const path = (name) => join(as("test").root, name);
  return {
    exec,
    execUntil: (command, aborted) => checkout.exec(command, {}, aborted),
    as,
    changes,
    save: workspace.save,
    path,
    read: (name) => readFileSync(path(name), "utf8"),
  };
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
