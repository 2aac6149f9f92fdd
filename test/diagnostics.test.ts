import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { validatorFor } from "../packages/core/src/spec/json-schema.ts";
import { project, repository } from "./support/project.ts";

const fixtures = join(repository, "test/fixtures/diagnostics");
const good = "tasks:\n  - prompt: Say hello.\n";

describe("a broken spec gives the output that lies beside it", () => {
  test.each(readdirSync(fixtures).filter((name) => name.endsWith(".yaml")))("%s", async (name) => {
    const { code, stdout, stderr } = await project({ [name]: readFileSync(join(fixtures, name)) }).run([
      "validate",
      name,
    ]);
    expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
    await expect(stderr).toMatchFileSnapshot(join(fixtures, name.replace(/yaml$/, "txt")));
  });
});

test("validate goes through every spec, and exits 2 if any is broken", async () => {
  const { run } = project({ "a.yaml": good, "bad.yaml": "tasks: []", "c.json": '{\n\t"goal": "Ship."\n}' });
  expect(await run("validate a.yaml c.json")).toEqual({
    code: 0,
    stdout: "a.yaml is valid\nc.json is valid\n",
    stderr: "",
  });
  const { code, stdout, stderr } = await run("validate bad.yaml gone.yaml . a.yaml");
  expect({ code, stdout }).toEqual({ code: 2, stdout: "a.yaml is valid\n" });
  expect(stderr).toMatch(/bad.yaml:1:8.*nothing to do.*gone.yaml: there is no such file.*it is a folder/s);
});

test.each([
  [{ output: "json" }, "write schema: { type: object"],
  [{ output: { type: "object" } }, 'Wavework calls this "schema"'],
  [{ output: "notes.md" }, 'Wavework calls this "save"'],
  [{ approval: true }, "specialist: approval"],
  [{ tools: ["write"] }, "specialist: executor"],
  [{ check: "npm test" }, "{ run: COMMAND }"],
  [{ check: ["npm test"] }, "{ run: COMMAND }"],
])("a task with %j is told how to write what it meant", async (keys, fix) => {
  const { run } = project({ "s.yaml": { tasks: [{ prompt: "Go.", ...keys }] } });
  expect((await run("validate s.yaml")).stderr).toContain(fix);
});

test("a task's id alone in braces is pointed out, unless it is code", async () => {
  const validate = (prompt) =>
    project({ "s.yaml": { tasks: [{ id: "log", run: "git log" }, { prompt }] } }).run("validate s.yaml");
  expect(await validate("Sum up {log}")).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("write {tasks.log.output}"),
  });
  expect((await validate("Explain `{log}`, <A b={log}> and {other}")).stderr).toBe("");
});

test("a BOM and CRLF move no place, and another encoding is named", async () => {
  const broken = "model: x\ntasks:\n  - prompt: |\n      Say {inputs.what}\n";
  const outputs = [];
  for (const text of [broken, `\ufeff${broken.replaceAll("\n", "\r\n")}`, Buffer.from(`\ufeff${good}`, "utf16le")]) {
    outputs.push((await project({ "s.yaml": text }).run("validate s.yaml")).stderr);
  }
  expect(outputs[0]).toMatch(/s.yaml:1:1.*s.yaml:4:11/s);
  expect(outputs[1]).toBe(outputs[0]);
  expect(outputs[2]).toContain("s.yaml: it is not UTF-8 text");
});

test("a spec cannot write to the terminal, and a long line is clipped round the place", async () => {
  const text = `tasks:\n  - prompt: "\u001b[2J${"a ".repeat(5000)}{inputs.x}${" b".repeat(5000)}"\n    "\\e[31m": 1\n`;
  const { stderr } = await project({ "s.yaml": text }).run("validate s.yaml");
  expect(stderr).not.toContain("\u001b");
  const [, source, marks] = stderr.split("\n");
  expect(source.length).toBeLessThan(125);
  expect(source.slice(marks.indexOf("^"), marks.length)).toBe("{inputs.x}");
});

describe("a spec past a limit is refused", () => {
  const level = (n) => `x-${n + 1}: &l${n + 1} [${Array(9).fill(`*l${n}`)}]`;
  const merge = (n) => `x-${n + 1}: &l${n + 1} { <<: [${Array(9).fill(`*l${n}`)}] }`;
  const levels = (first, make) =>
    `x-0: &l0 ${first}\n${Array.from({ length: 40 }, (_, n) => make(n)).join("\n")}\n${good}`;
  test.each([
    ["an alias bomb", levels("[a]", level), "aliases make this file larger than 64 MB"],
    ["a bomb of merges", levels("{ a: b }", merge), "aliases make this file larger than 64 MB"],
    ["an alias inside its own anchor", `x-a: &a [*a]\n${good}`, "no anchor &a before this alias"],
    ["deep nesting", `x-a: ${"[".repeat(200)}${"]".repeat(200)}\n${good}`, "more than 100 levels deep"],
    ["nesting that would overflow the stack", `x-a: ${"[".repeat(50_000)}${"]".repeat(50_000)}\n${good}`, "nested"],
    ["a huge file", `${good}#${"x".repeat(17 * 2 ** 20)}`, "larger than 16 MB"],
    ["thousands of mistakes", `tasks:\n${"  - { prompt: x, needs: gone }\n".repeat(3000)}`, "more mistakes than these"],
  ])("%s", async (_, text, message) => {
    const { code, stderr } = await project({ "s.yaml": text }).run("validate s.yaml");
    expect(stderr).toContain(message);
    expect(code).toBe(2);
  });
});

test("a usual spec loads neither ajv's compiler nor cosmiconfig", async () => {
  const spy = `process.on("exit", () => require("fs").writeFileSync("loaded.txt", Object.keys(require.cache).join("\\n")));`;
  const schema = {
    type: "object",
    properties: { id: { $ref: "#/$defs/id" } },
    $defs: { id: { type: "string", pattern: "^a" } },
  };
  const check = [
    { run: "npm test" },
    { run: ["test", "-f", "a"] },
    { contains: 404 },
    { matches: "^a" },
    { file_exists: "a" },
  ];
  const usual = {
    tasks: [
      { id: "a", prompt: "x", schema, check },
      { prompt: "y", if: "tasks.a.output.id == 'a'" },
    ],
  };
  const { run, read, write } = project({ "spy.cjs": spy, "s.yaml": usual });
  const loadedCode = async () => {
    write({ "loaded.txt": "" });
    expect((await run("validate s.yaml", { env: { NODE_OPTIONS: "--require ./spy.cjs" } })).stderr).toBe("");
    return read("loaded.txt")
      .trim()
      .split("\n")
      .map((file) => readFileSync(file, "utf8"))
      .join("");
  };
  const marks = async () => {
    // The bundler wraps long lines, inside strings too.
    const code = (await loadedCode()).replaceAll("\\\n", "");
    return { ajv: code.includes("can't resolve reference"), cosmiconfig: code.includes("No loader specified for") };
  };
  expect(await marks()).toEqual({ ajv: false, cosmiconfig: false });
  write({ ".waveworkrc": "{}", "s.yaml": { tasks: [{ prompt: "x", schema: { $id: "answer" } }] } });
  expect(await marks()).toEqual({ ajv: true, cosmiconfig: true });
});

test("schema prints a JSON Schema with a description on every key", async () => {
  const schema = JSON.parse((await project().run("schema")).stdout);
  const validate = await validatorFor(schema);
  expect(validate({ "x-base": 1, tasks: [{ prompt: "x", needs: ["a"] }] })).toEqual([]);
  expect(validate({ tasks: [{ prompt: "x", depends_on: ["a"] }] })).toHaveLength(1);
  const keys = [];
  JSON.stringify(schema, (name, value) => {
    if (name === "properties") keys.push(...Object.entries(value));
    return value;
  });
  expect(keys.length).toBeGreaterThan(80);
  expect(keys.filter(([, { description }]) => !description).map(([name]) => name)).toEqual([]);
});
