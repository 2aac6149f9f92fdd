import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findProgram } from "./support/programs.ts";
import { project, repository } from "./support/project.ts";
import { open } from "./support/workspace.ts";

const CACHE = ".cache/wavework/code";
const isRoot = process.getuid?.() === 0;
/** Counts the scripts that V8 took from the cache, and those that it compiled. */
const SPY = `const vm = require("node:vm");
const counts = { cached: 0, compiled: 0 };
vm.Script = class extends vm.Script {
  constructor(...args) {
    super(...args);
    counts[this.cachedDataRejected === false ? "cached" : "compiled"]++;
  }
};
process.on("exit", () => require("node:fs").writeFileSync("counts.json", JSON.stringify(counts)));`;

function withEmptyHome() {
  const home = project();
  const env = { HOME: home.dir, NODE_OPTIONS: "--require ./spy.cjs" };
  const p = project({ "spy.cjs": SPY, "s.yaml": { tasks: [{ prompt: "Go." }] } }, env);
  const counts = () => JSON.parse(p.read("counts.json"));
  async function validate(more = {}) {
    const result = await p.run("validate s.yaml", { env: more });
    expect(result).toEqual({ code: 0, stdout: "s.yaml is valid\n", stderr: "" });
    return counts();
  }
  const node = (...args) => String(execFileSync(process.execPath, args, { cwd: p.dir, env }));
  const inFolder = (folder) => fs.readdirSync(folder).map((name) => join(folder, name));
  const folders = () => inFolder(home.path(CACHE));
  return { home, p, validate, node, counts, folders, entries: () => folders().flatMap(inFolder) };
}

test("runs that begin at once fill a private cache, and a later one compiles nothing", async () => {
  const { home, p, validate, entries } = withEmptyHome();
  const together = await Promise.all([1, 2, 3, 4].map(() => p.run("validate s.yaml")));
  expect(together.map(({ code }) => code)).toEqual([0, 0, 0, 0]);
  await validate();
  expect(await validate()).toEqual({ cached: entries().length, compiled: 0 });
  for (const path of [home.path(CACHE), ...entries()]) expect(fs.statSync(path).mode & 0o077).toBe(0);
});

test("a program that uses the API has the cache too, even if it is killed in the end", () => {
  const { p, node, counts } = withEmptyHome();
  const program = `import { validate } from "${repository}dist/index.mjs"; await validate("s.yaml");`;
  p.write({
    "short.mjs": program,
    "server.mjs": `${program} setTimeout(() => process.kill(process.pid, "SIGKILL"), 2000);`,
  });
  expect(() => node("server.mjs")).toThrow(expect.objectContaining({ signal: "SIGKILL" }));
  node("short.mjs");
  expect(counts().cached).toBeGreaterThan(0);
  expect(counts().compiled).toBe(0);
});

test("an edit that keeps a chunk's length takes effect", () => {
  const { p, node } = withEmptyHome();
  fs.cpSync(join(repository, "dist/load-chunk.cjs"), p.path("load-chunk.cjs"));
  for (const word of ["old", "new"]) {
    p.write({ "chunk.cjs": `module.exports = "${word}";` });
    expect(node("-p", 'require("./load-chunk.cjs").load("./chunk.cjs")')).toBe(`${word}\n`);
  }
});

test("damaged entries, and those for other V8 flags, are replaced", async () => {
  const { validate, entries } = withEmptyHome();
  await validate();
  const damages = [(bytes) => bytes.fill(7, 100), (bytes) => bytes.subarray(0, -9), () => ""];
  for (const [at, file] of entries().entries()) fs.writeFileSync(file, damages[at % 3](fs.readFileSync(file)));
  expect((await validate()).cached).toBe(0);
  expect((await validate()).compiled).toBe(0);

  const otherFlags = { NODE_OPTIONS: "--require ./spy.cjs --max-old-space-size=999" };
  await validate(otherFlags);
  expect((await validate(otherFlags)).compiled).toBe(0);
});

test("a run needs no cache", async () => {
  const { home, p, validate, entries } = withEmptyHome();
  for (const env of [{ HOME: undefined }, { HOME: p.path("s.yaml") }, { NODE_DISABLE_COMPILE_CACHE: "1" }]) {
    await validate(env);
  }
  home.write({ file: "" });
  await validate({ XDG_CACHE_HOME: home.path("file") });
  expect(fs.readdirSync(home.dir)).toEqual(["file"]);

  await validate();
  for (const entry of entries()) {
    fs.rmSync(entry);
    fs.mkdirSync(entry);
  }
  expect((await validate()).cached).toBe(0);
});

test("a cache that others can change is not used", async () => {
  const { home, validate, folders } = withEmptyHome();
  await validate();
  for (const folder of [...folders(), home.path(".cache")]) {
    fs.chmodSync(folder, 0o770);
    expect((await validate()).cached).toBe(0);
    fs.chmodSync(folder, 0o700);
    // Only root can give a folder away.
    if (!isRoot) continue;
    fs.chownSync(folder, 1234, 0);
    expect((await validate()).cached).toBe(0);
    fs.chownSync(folder, 0, 0);
  }
  expect((await validate()).compiled).toBe(0);
});

test("a cache among the project's files is not used", async () => {
  const { home, p, validate } = withEmptyHome();
  fs.symlinkSync(home.dir, p.path("out"));
  fs.symlinkSync(p.dir, home.path("in"));
  for (const XDG_CACHE_HOME of [p.path("out"), home.path("in")]) {
    await validate({ XDG_CACHE_HOME });
    expect((await validate({ XDG_CACHE_HOME })).cached).toBe(0);
  }
});

test("the caches of old versions are removed, and nothing else", async () => {
  const { home, validate } = withEmptyHome();
  const old = Array.from({ length: 10 }, (_, at) => `v18.${at}.0-x64-ab`);
  for (const [at, name] of ["notes", ...old].entries()) {
    fs.mkdirSync(home.path(`${CACHE}/${name}`), { recursive: true, mode: 0o700 });
    fs.utimesSync(home.path(`${CACHE}/${name}`), at, at);
  }
  await validate();
  const current = expect.stringContaining(process.version);
  expect(fs.readdirSync(home.path(CACHE)).sort()).toEqual(["notes", ...old.slice(3), current]);
});

test.skipIf(!findProgram("bwrap"))("a sandboxed command cannot write to the cache, in a writable home", async () => {
  const home = project();
  const options = { sandbox: { network: false, writable: ["~"] }, env: { HOME: home.dir } };
  const { exec } = await open(project().dir, options);
  await exec(`cd; touch allowed; mv .cache moved; mkdir -p ${CACHE}; touch ${CACHE}/entry`);
  expect(fs.existsSync(home.path("allowed"))).toBe(true);
  expect(fs.readdirSync(home.path(CACHE))).toEqual([]);
});

test.skipIf(!findProgram("bwrap"))("the cache is no part of a checkout, where the workspace is the home", async () => {
  const home = project({ [`${CACHE}/entry`]: "code", ".cache/other": "data" });
  const { exec } = await open(home.dir, { env: { HOME: home.dir } });
  expect((await exec("find .cache -type f")).stdout).toBe(".cache/other\n");
});
