import { exec } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, expect, test } from "vitest";
import { project, repository } from "../support/project.ts";

const INSTALL = "--prefer-offline --no-audit --no-fund";
const TSC = join(repository, "node_modules/.bin/tsc");
/** What `npm test` and vitest set would steer the npm and the vitest that these tests start. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_(registry|cache))|VITEST|NODE_PATH)/.test(name)),
);

const sh = (command, cwd) =>
  promisify(exec)(command, { cwd, env }).then(
    ({ stdout }) => stdout,
    (error) => Promise.reject(new Error(`${error.message}\n${error.stdout}`)),
  );

let home = "";
let tarball = "";

beforeAll(async () => {
  home = mkdtempSync(join(tmpdir(), "wavework-installed-"));
  // Some versions of npm run `prepare` despite --ignore-scripts, which would rebuild dist under the other tests.
  const copy = join(home, "source");
  for (const name of ["dist", "docs", "LICENSE", "package.json"])
    cpSync(join(repository, name), join(copy, name), { recursive: true });
  await sh("npm pkg delete scripts.prepare", copy);
  tarball = join(home, (await sh("npm pack --ignore-scripts --silent --pack-destination ..", copy)).trim());
  await sh(`npm init --yes && npm install ${INSTALL} ${tarball}`, home);
  return () => rmSync(home, { recursive: true, force: true });
});

/** An empty project in which only the tarball is installed. */
function installed(files) {
  const folder = project(files);
  for (const name of ["node_modules", "package.json"]) {
    cpSync(join(home, name), folder.path(name), { recursive: true, verbatimSymlinks: true });
  }
  return folder;
}

test("the tarball is small, credits its libraries and runs a spec through npx", async () => {
  expect(statSync(tarball).size).toBeLessThan(4_200_000);
  const { dir, read } = installed();
  expect(read("node_modules/wavework/dist/THIRD-PARTY-NOTICES.txt")).toMatch(/^yaml \S+ \(ISC\)\n\nCopyright/m);
  await sh("npx --no -- wavework init", dir);
  expect(await sh("npx --no -- wavework run spec.yaml --replies spec.replies.yaml", dir)).toContain("spring tides");
});

test("no chunk names the folder that it was built in", () => {
  const dist = join(home, "node_modules/wavework/dist");
  const chunks = readdirSync(dist).filter((name) => name.endsWith(".cjs"));
  const sources = join(repository, "packages");
  expect(chunks.filter((name) => readFileSync(join(dist, name), "utf8").includes(sources))).toEqual([]);
});

test("plugins of every kind load with nothing installed beside them", async () => {
  const body = (name) =>
    `definePlugin({ name: "${name}", apiVersion: 1, subagents: { ${name}: { description: "", model: false, run: () => ({ output: "${name}" }) } } })`;
  const esm = (name) => `import { definePlugin } from "wavework/sdk";\nexport default ${body(name)};`;
  const kinds = ["ts", "mjs", "cjs", "js"];
  const { dir } = project({
    ...Object.fromEntries(kinds.map((kind) => [`p.${kind}`, esm(kind)])),
    "p.cjs": `module.exports = require("wavework/sdk").${body("cjs")};`,
    "spec.yaml": {
      plugins: kinds.map((kind) => `./p.${kind}`),
      tasks: kinds.map((kind) => ({ id: kind, specialist: kind, prompt: "Go." })),
      output: kinds.map((kind) => `{tasks.${kind}.output}`).join(" "),
    },
  });
  expect(await sh(`${join(home, "node_modules/.bin/wavework")} run spec.yaml`, dir)).toBe("ts mjs cjs js\n");
});

test("the starter plugin installs, type-checks, passes its test and runs", { timeout: 240_000 }, async () => {
  const { dir } = project();
  await sh(`${join(home, "node_modules/.bin/wavework")} init plugin`, dir);
  await sh(`npm install ${INSTALL}`, dir);
  expect(await sh("NO_COLOR=1 npm test", dir)).toMatch(/Tests.*1 passed/);
  const output = await sh("npx --no -- wavework run spec.yaml --replies spec.replies.yaml", dir);
  expect(output).toBe("- Any tea shop could say it.\n- It gives no reason to come in.\n");
});

test("the starter plugin keeps a project's package.json, and says what to add to it", async () => {
  const { dir, read } = installed();
  const before = read("package.json");
  expect(await sh("npx --no -- wavework init plugin", dir)).toMatch(/npm install --save-dev .*"vitest@[^"]+"\n/);
  expect(read("package.json")).toBe(before);
});

const CONSUMER = `import { plan, Refusal, run, validate } from "wavework";
import { definePlugin, defineTool } from "wavework/sdk";
import { testRun } from "wavework/testing";

const double = defineTool({
  description: "Doubles a number.",
  input: { type: "object", properties: { n: { type: "number" } }, required: ["n"] },
  run({ n }, { signal }) {
    // @ts-expect-error: the schema makes it a number
    n satisfies string;
    return signal.aborted ? 0 : n * 2;
  },
});
const plugins = [definePlugin({ name: "double", apiVersion: 1, tools: { double } })];
const seen: string[] = [];
const replies = { tasks: { a: ["Hello."] } };
const result = await run("spec.yaml", { plugins, replies, onEvent: (event) => seen.push(event.type) });
// @ts-expect-error: there is no such status
result.status === "finished";

export const outcome = {
  output: result.output,
  last: seen.at(-1),
  waves: (await plan("spec.yaml")).waves,
  mistakes: (await validate("missing.yaml")).length,
  refused: await run("missing.yaml").catch((error) => error instanceof Refusal),
  tested: (await testRun({ spec: "spec.yaml", replies })).status,
};
`;

test("a program type-checks strictly against the package alone, and runs", async () => {
  const { dir } = installed({
    "use.mts": CONSUMER,
    "best-of.mts": readFileSync(join(repository, "specs/plugins/best-of.ts"), "utf8"),
    "spec.yaml": { tasks: [{ id: "a", prompt: "Hi." }] },
  });
  const strict = `${TSC} use.mts best-of.mts --strict --target es2022 --lib es2022`;
  await sh(`${strict} --module preserve --moduleResolution bundler --noEmit`, dir);
  await sh(`${strict},dom --module nodenext`, dir);
  const printed = await sh(`node -e 'import("./use.mjs").then((it) => console.log(JSON.stringify(it.outcome)))'`, dir);
  expect(JSON.parse(printed)).toEqual({
    output: "Hello.",
    last: "run_ended",
    waves: [["a"]],
    mistakes: 1,
    refused: true,
    tested: "done",
  });
});
