import { expect, test } from "vitest";
import { staged, statuses } from "./support/answers.ts";
import { project } from "./support/project.ts";

const plugin = `const echo = (input) => ({ description: "Echoes.", model: false, input, run: async (options) => ({ output: options }) });
const properties = {
  limit: { type: "integer", default: 3, minimum: 1 },
  tags: { type: "array", items: { type: "string" } },
  deep: { type: "object", properties: { on: { type: "boolean" } } },
  note: { type: "string" },
};
export default {
  name: "echo",
  apiVersion: 1,
  subagents: { echo: echo({ type: "object", properties }), open: echo({ type: "object", properties, additionalProperties: true }) },
  checks: { longer: { description: "Is long.", input: { type: "integer" }, run: (least, { report }) => ({ pass: report.length > least }) } },
};`;
const withPlugin = (spec, env = {}) =>
  project({ "echo.mjs": plugin, "spec.yaml": { plugins: ["./echo.mjs"], ...spec } }, env);
const echo = (id, options, more = {}) => ({ id, specialist: "echo", with: options, ...more });

test("a misspelt option is reported, unless the schema opens itself", async () => {
  const tasks = [echo("a", { limt: 2, deep: { onn: true } }), { specialist: "open", with: { extra: 1 } }];
  const { code, stderr } = await withPlugin({ tasks }).run("validate spec.yaml");
  expect(stderr).toMatch(/unknown key "limt".*did you mean "limit".*unknown key "onn"/s);
  expect(code).toBe(2);
  expect(stderr).not.toContain("extra");
});

test("a lone placeholder gives an option that takes no text its value itself", async () => {
  const inputs = { n: { type: "number" }, tags: { type: "list", default: ["x"] } };
  const tasks = [
    { id: "yes", run: "echo true" },
    echo("a", { limit: "{inputs.n}", tags: "{inputs.tags}", deep: { on: "{tasks.yes.output}" }, note: "{inputs.n}" }),
    echo("each", { limit: "{item}" }, { for_each: [1, 2], check: { longer: "{item}" } }),
  ];
  const { code, tasks: ended } = await withPlugin({ inputs, tasks }).json("run spec.yaml -i n=7");
  expect(ended.a.output).toEqual({ limit: 7, tags: ["x"], deep: { on: true }, note: "7" });
  expect(code).toBe(0);
  expect(ended.each.output).toEqual([{ limit: 1 }, { limit: 2 }]);
});

test("what the placeholder gives is held to the schema, and cannot name a secret", async () => {
  const tasks = [
    { id: "word", run: "echo many" },
    { id: "zero", run: "echo 0" },
    { id: "sly", run: `echo '[{"env": "PRIVATE"}]'` },
    echo("a", { limit: "{tasks.word.output}" }),
    echo("b", { limit: "{tasks.zero.output}" }),
    echo("c", { tags: "{tasks.sly.output}" }),
  ];
  const result = await withPlugin({ tasks }, { PRIVATE: "kept-from-plugins" }).json("run spec.yaml");
  expect(statuses(result)).toMatchObject({ a: "failed", b: "failed", c: "failed" });
  expect(result.tasks.a.reason).toContain('{tasks.word.output} must be a whole number here, not "many"');
  expect(result.tasks.b.reason).toContain("limit must be >= 1");
  expect(JSON.stringify(result)).not.toContain("kept-from-plugins");
});

test("a placeholder that can never fit, or that is not alone, is reported before the run", async () => {
  const tasks = [echo("a", { limit: "{inputs.tags}" }), echo("b", { limit: "1{inputs.tags}" })];
  const { stderr } = await withPlugin({ inputs: { tags: { type: "list" } }, tasks }).run("validate spec.yaml");
  expect(stderr).toMatch(/must be a whole number, and \{inputs.tags\} is a list.*"limit" must be a whole number/s);
});

test("a nested spec takes an item as its inputs", async () => {
  const tasks = [{ specialist: "spec", for_each: [{ word: "a" }], with: { path: "inner.yaml", inputs: "{item}" } }];
  const inner = { inputs: { word: {} }, tasks: [{ run: ["echo", "{inputs.word}"] }] };
  const { json } = project({ "spec.yaml": { tasks }, "inner.yaml": inner });
  expect(await json("run spec.yaml")).toMatchObject({ code: 0, output: ["a"] });
});

test("a specialist's checks face the last step of any chain that it works in, once", async () => {
  const specialists = { strict: { check: { run: "echo >> count; grep -q good" } } };
  const chain = (last) => [{ prompt: "a" }, { prompt: "b" }, { run: `echo ${last}` }];
  const tasks = [
    { id: "good", specialist: "strict", chain: chain("good") },
    { id: "bad", chain: [{ specialist: "strict", prompt: "a" }, ...chain("bad")] },
  ];
  const p = await staged({ specialists, tasks });
  expect(statuses(await p.json("run spec.yaml"))).toEqual({ good: "done", bad: "failed" });
  expect(p.read("count")).toBe("\n\n");
});

test.each(["wavework.config.yaml", "wavework.config.json", "wavework.config.mjs", ".waveworkrc"])(
  "an empty %s sets nothing",
  async (name) => {
    const { run } = project({ [name]: "", "spec.yaml": { tasks: [{ run: "echo hi" }] } });
    expect(await run("run spec.yaml -q")).toMatchObject({ code: 0, stdout: "hi\n" });
  },
);
