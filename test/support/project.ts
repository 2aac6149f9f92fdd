import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { inject, onTestFinished } from "vitest";
import { stringify } from "yaml";
import { onCopies } from "./copies.ts";

export const repository = fileURLToPath(new URL("../..", import.meta.url));
export const cli = join(repository, "dist/cli.js");
/** Set when the tests run on copies of the built-ins. */
export const copiesPlugin = inject("copiesPlugin");

/** A scratch folder in which the built CLI runs. A file's content is text, bytes, or a value to save as YAML. */
export function project(files = {}, baseEnv = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "wavework-test-")));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  const path = (name) => join(dir, name);
  const read = (name) => readFileSync(path(name), "utf8");

  function write(more) {
    for (const [name, content] of Object.entries(more)) {
      mkdirSync(dirname(path(name)), { recursive: true });
      const raw = typeof content === "string" || Buffer.isBuffer(content);
      writeFileSync(path(name), raw ? content : stringify(copiesPlugin ? onCopies(content, copiesPlugin) : content));
    }
  }

  /** Starts the CLI. `args` is a list, or a string to split at spaces. */
  function start(args, { env = {}, stdin = "" } = {}) {
    const child = spawn(process.execPath, [cli, ...(Array.isArray(args) ? args : args.split(" "))], {
      cwd: dir,
      env: { PATH: process.env.PATH, HOME: process.env.HOME, ...baseEnv, ...env },
    });
    onTestFinished(() => void child.kill("SIGKILL"));
    child.stdin.on("error", () => {}).end(stdin);
    const seen = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (seen[name] += text));
    const ended = new Promise((resolve) => child.on("close", (code) => resolve({ code, ...seen })));
    return { child, seen, ended };
  }

  const run = (args, options) => start(args, options).ended;

  /** Runs with `--json`, and gives the printed object's fields beside `code` and `stderr`. */
  async function json(args, options) {
    const { code, stdout, stderr } = await run([...(Array.isArray(args) ? args : args.split(" ")), "--json"], options);
    if (!stdout) throw new Error(`exit ${code} with no JSON:\n${stderr}`);
    return { ...JSON.parse(stdout), code, stderr };
  }

  /** The latest run's journal, as a path in the project. */
  const journal = () => `.wavework/runs/${readdirSync(path(".wavework/runs")).sort().at(-1)}/events.jsonl`;
  const events = () => read(journal()).trim().split("\n").map(JSON.parse);

  write(files);
  return { dir, path, read, write, start, run, json, journal, events };
}
