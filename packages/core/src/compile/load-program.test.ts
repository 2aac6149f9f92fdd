import { mkdirSync } from "node:fs";
import { stringifyJson } from "@wavework/sdk";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { project } from "../../../../test/support/project.ts";
import { compile, mistakes, options, scopeOf } from "../../../../test/support/specs.ts";
import { Refusal } from "../diagnostics/diagnostic.ts";
import { render, renderValue } from "../graph/render.ts";
import { loadProgram, programFromText } from "./load-program.ts";

const tasks = [{ prompt: "Go." }];
const load = (files, file = "s.yaml", more = {}) => loadProgram(project(files).path(file), { ...options, ...more });
const nesting = (path, inputs) => ({ tasks: [{ specialist: "spec", with: { path, inputs } }] });

describe("YAML", () => {
  test("a number or a boolean where text is wanted keeps its spelling, under YAML 1.1's directive too", async () => {
    const { graph, inputs, tiers, name } = await compile(`%YAML 1.1
---
name: no
x-base: &base { env: { V: 1.10, ON: True } }
inputs: { version: { default: 3.10 }, all: { type: list, default: [3.9, 3.10] }, n: { type: number, default: 3.10 } }
tiers: { fast: 4.0 }
tasks:
  - { id: 007, run: [sleep, 0.50], <<: *base, check: { contains: 0x1F } }
  - { needs: 007, prompt: 12345678901234567890, for_each: [{ zip: 02134, n: 2 }] }`);
    const [first, second] = graph.tasks.values();
    const scope = scopeOf();
    expect([name, tiers.fast.model, first.id, second.needs]).toEqual(["no", "4.0", "007", ["007"]]);
    expect(Object.values(inputs).map((input) => input.default)).toEqual(["3.10", [3.9, "3.10"], 3.1]);
    expect(renderValue(first.steps[0].options, scope)).toEqual({
      run: ["sleep", "0.50"],
      env: { V: "1.10", ON: "True" },
    });
    expect(renderValue(first.checks[0].input, scope)).toBe("0x1F");
    expect(second.steps[0].prompt).toEqual(["12345678901234567890"]);
    expect(renderValue(second.items.list, scope)).toEqual([{ zip: "02134", n: 2 }]);
  });

  test("long numbers and codes are exact in defaults, items, options and schemas", async () => {
    const { graph, inputs } = await compile(`
inputs:
  n: { type: number, default: 1234567890123456789 }
  map: { type: object, default: { a: [{ id: 1234567890123456789, zip: 00501 }] } }
tasks:
  - for_each: [{ id: 1234567890123456789 }]
    specialist: critic
    prompt: x
    with: { limit: 1234567890123456789 }
    schema:
      properties:
        id: { const: 1234567890123456789, maximum: 1234567890123456789 }
        zip: { enum: [00501, 0.50] }
        version: { type: string, enum: [3.10, 4] }
  - { specialist: critic, prompt: x, with: { limit: 007 } }`);
    const [first, second] = graph.tasks.values();
    const rendered = (template) => stringifyJson(renderValue(template, scopeOf()));
    expect(stringifyJson(inputs.n.default)).toBe("1234567890123456789");
    expect(stringifyJson(inputs.map.default)).toBe('{"a":[{"id":1234567890123456789,"zip":"00501"}]}');
    expect(rendered(first.items.list)).toBe('[{"id":1234567890123456789}]');
    expect(rendered(first.steps[0].options)).toBe('{"limit":1234567890123456789}');
    expect(rendered(second.steps[0].options)).toBe('{"limit":7}');
    const { id, zip, version } = first.steps[0].schema.properties;
    expect(stringifyJson(id)).toBe('{"const":1234567890123456789,"maximum":1234567890123456789}');
    expect(zip.enum).toEqual(["00501", 0.5]);
    expect(version.enum).toEqual(["3.10", "4"]);
  });

  test("a mistake in a merged map is reported once, where it was written", async () => {
    const text =
      "x-base: &base\n  tier: fsat\ntasks:\n  - { <<: *base, prompt: a }\n  - { <<: [*base], prompt: b }\n  - { <<: *base, tier: fast, prompt: c }";
    expect(await mistakes(text)).toEqual(['2:9 unknown tier "fsat"']);
  });

  test("names that objects inherit are names like any other", async () => {
    const { graph, inputs } = await compile(`
inputs: { __proto__: { default: p } }
tiers: { __proto__: m }
specialists: { constructor: { tier: __proto__ } }
tasks:
  - { id: constructor, prompt: "{inputs.__proto__}", specialist: constructor }
  - { id: __proto__, prompt: "{previous}", if: "tasks.constructor.output == inputs.__proto__" }`);
    expect(Object.keys(inputs)).toEqual(["__proto__"]);
    expect(graph.dependants("constructor")).toEqual(["__proto__"]);
    const scope = scopeOf({ constructor: "p" }, JSON.parse('{"__proto__": "p"}'));
    expect(graph.tasks.get("__proto__").condition.holds(scope, false)).toBe(true);
    const inherited = { prompt: "{inputs.toString}", tier: "constructor", needs: "valueOf", specialist: "toString" };
    expect(await mistakes({ tasks: [inherited] })).toHaveLength(4);
  });
});

describe("tasks", () => {
  test("{previous} is the only need, else the task above, and every reference is a dependency", async () => {
    const { graph } = await compile({
      tasks: [
        { id: "a", prompt: "x", schema: { type: "array" } },
        { id: "b", prompt: "<previous>" },
        { id: "c", needs: "a", prompt: "{previous}" },
        {
          id: "d",
          prompt: "<previous>{item}</previous>",
          for_each: "tasks.a.output",
          if: "tasks.b.output",
          done_when: "{tasks.c.output}",
        },
      ],
    });
    const links = [...graph.tasks.values()].map(({ needs, dependencies }) => `${needs}|${dependencies}`);
    expect(links).toEqual(["|", "|a", "a|a", "|b,a,c"]);
    expect(render(graph.tasks.get("d").steps[0].prompt, { ...scopeOf(), item: 1 })).toBe("<previous>1</previous>");
  });

  test("a chain's steps take the task's defaults, its last step takes the schema, and each specialist gives its checks", async () => {
    const { graph } = await compile({
      specialists: {
        first: { type: "critic", with: { limit: 1, tone: "dry" }, check: { contains: "first" } },
        last: { type: "critic", tier: "powerful", check: { contains: "last" } },
      },
      tasks: [
        { id: "a", prompt: "x" },
        {
          id: "b",
          specialist: "first",
          with: { limit: 2 },
          schema: { type: "object" },
          check: [{ contains: "own" }],
          chain: [
            { prompt: "{previous}", tier: "fast" },
            { run: "sort", stdin: "{previous}", env: { KEY: { env: "KEY" } }, sandbox: false },
            { prompt: "{previous}", specialist: "last", with: { limit: 3 } },
          ],
        },
      ],
    });
    const { steps, checks } = graph.tasks.get("b");
    const scope = { ...scopeOf({ a: "above" }), previous: "step" };
    expect(
      steps.map((step) => [
        step.specialist.name,
        render(step.prompt, scope),
        renderValue(step.options, scope),
        step.schema,
      ]),
    ).toEqual([
      ["first", "above", { limit: 2, tone: "dry" }, undefined],
      ["command", "", { run: "sort", stdin: "step", env: { KEY: { env: "KEY" } }, sandbox: false }, undefined],
      ["last", "step", { limit: 3 }, { type: "object" }],
    ]);
    expect([steps[0].tier, steps[2].tier]).toEqual(["fast", "powerful"]);
    expect(checks.map(({ input }) => renderValue(input, scope))).toEqual(["first", "last", "own"]);
  });

  test("options are checked where they were written, but for what only the run knows", async () => {
    const spec = (given) => `inputs: { tone: {} }\ntasks:\n  - { specialist: critic, prompt: x, with: ${given} }`;
    expect(await mistakes(spec('{ tone: "{inputs.tone}" }'))).toEqual([]);
    expect(await mistakes(spec("{ tone: { env: TONE } }"))).toEqual([]);
    expect(await mistakes(spec("{ tone: loud, limit: x }"))).toEqual([
      '3:52 "tone" cannot be "loud"',
      '3:65 "limit" must be a whole number, not "x"',
    ]);
  });

  test.each([
    ["tasks.a.output == 'yes'", false, [true, true]],
    // biome-ignore lint/suspicious/noTemplateCurlyInString: GitHub's syntax
    ["${{ always() }}", true, [true, true]],
    ["failure()", true, [false, true]],
    ["tasks.a.status == 'failed'", true, [false, false]],
    ["tasks.a.status == 'skipped' || tasks.A.output == 'upper'", true, [true, false]],
    ['contains(fromJSON(\'["x", "yes"]\'), tasks.a.output)', false, [true, true]],
    [false, false, [false, false]],
  ])("if: %s", async (source, decidesStatus, expected) => {
    const { graph } = await compile({
      tasks: [
        { id: "a", prompt: "x" },
        { id: "A", prompt: "x" },
        { id: "b", prompt: "x", if: source },
      ],
    });
    const { condition } = graph.tasks.get("b");
    expect(condition.decidesStatus).toBe(decidesStatus);
    expect([false, true].map((failed) => condition.holds(scopeOf({ a: "yes", A: "upper" }), failed))).toEqual(expected);
  });

  test.each([
    [90, 90_000],
    ["0.5", 500],
    ["250ms", 250],
    ["1h30m", 5_400_000],
  ])("a timeout of %s", async (timeout, ms) => {
    expect((await compile({ tasks, limits: { timeout } })).limits.timeoutMs).toBe(ms);
  });

  test("a supervisor assigns the spec's own specialists, or else the built-in four", async () => {
    const team = async (more) =>
      (await compile({ goal: "Ship.", ...more })).supervisor.specialists.map(({ name }) => name);
    expect(await team({})).toEqual(["researcher", "executor", "reviewer", "fork"]);
    expect(await team({ specialists: { a: {} } })).toEqual(["a"]);
    expect(await team({ specialists: { a: {} }, supervisor: { specialists: ["reviewer"] } })).toEqual(["reviewer"]);
  });
});

describe("settings", () => {
  const config = {
    providers: { local: { base_url: "http://localhost:1/v1" } },
    tiers: {
      balanced: { model: "a", provider: "local", price: { input: 1, output: 2 } },
      fast: { model: "b", provider: "ollama" },
    },
    limits: { concurrency: 2, turns: 5 },
  };
  const files = {
    ".waveworkrc": config,
    "s.yaml": { tasks, tiers: { balanced: { temperature: 0 } }, limits: { turns: 7 } },
  };

  test("the spec beats the config, and a tier with no model stays on its provider", async () => {
    const { tiers, providers, limits } = await load(files);
    expect(tiers.balanced).toEqual({ ...config.tiers.balanced, temperature: 0 });
    expect(Object.values(providers).map(({ type }) => type)).toEqual(["openai-compatible", "ollama", "openai"]);
    expect(limits).toMatchObject({ concurrency: 2, wave_size: 2, turns: 7, timeoutMs: 600_000 });
  });

  test("flags beat both, and a replaced model loses its price", async () => {
    const { tiers, limits } = await load(files, "s.yaml", {
      overrides: { model: "m", provider: "groq", concurrency: 3 },
    });
    expect(tiers.balanced).toEqual({ model: "m", provider: "groq", temperature: 0 });
    expect(limits.wave_size).toBe(3);
    await expect(load(files, "s.yaml", { overrides: { provider: "grok" } })).rejects.toThrow('did you mean "groq"');
  });

  test("a config is sought up to the repository's or package's root, and no further", async () => {
    const { path, write } = project({
      "wavework.config.json": '\ufeff{"limits": {"turns": 3}}',
      "a/b/s.yaml": { tasks },
    });
    const turns = async () => (await loadProgram(path("a/b/s.yaml"), options)).limits.turns;
    expect(await turns()).toBe(40);
    mkdirSync(path(".git"));
    expect(await turns()).toBe(3);
    write({ "a/package.json": '{"devDependencies": {"wavework": "1"}}' });
    expect(await turns()).toBe(40);
    write({ "a/package.json": '{"wavework": {"limits": {"turns": 9}}}' });
    expect(await turns()).toBe(9);
    write({ "a/package.json": '{\n"wavework": {"limit": {}}}' });
    await expect(turns()).rejects.toThrow('package.json:2:14: unknown key "limit"');
  });

  test("a program can be built again from its text and config alone", async () => {
    const { tiers, text, config } = await load(files);
    expect((await programFromText({ file: "/nowhere/s.yaml", text, config }, options)).tiers).toEqual(tiers);
  });
});

describe("nested specs", () => {
  test("inherit tiers, are found from the file that names them, and are among the sources", async () => {
    const { nested, sources } = await load({
      "s.yaml": { tiers: { cheap: "a", fast: "b" }, ...nesting("in/inner.yaml", { n: 2 }) },
      "in/inner.yaml": {
        inputs: { n: { type: "number" } },
        tiers: { fast: "c" },
        specialists: { x: "x.md" },
        tasks: [{ prompt: "x", tier: "cheap" }],
      },
      "in/x.md": "\ufeff---\nname: x\n---\nKeep {previous} as it is.",
    });
    const [inner] = nested.values();
    expect([inner.tiers.cheap.model, inner.tiers.fast.model]).toEqual(["a", "c"]);
    expect(inner.specialists.get("x").instructions).toEqual(["Keep {previous} as it is."]);
    expect(sources.map((file) => file.split("/").at(-1))).toEqual(["s.yaml", "inner.yaml", "x.md"]);
  });

  const levels = (count, spec) =>
    Object.fromEntries(
      Array.from({ length: count }, (_, n) => [`${n}.yaml`, n + 1 < count ? spec(`${n + 1}.yaml`) : { tasks }]),
    );
  const ten = Array.from({ length: 10 }, (_, n) => n);
  test.each([
    ["ten tasks", (path) => ({ tasks: ten.map(() => nesting(path).tasks[0]) })],
    ["ten items", (path) => ({ tasks: [{ ...nesting(path).tasks[0], for_each: ten }] })],
    [
      "ten default items",
      (path) => ({
        inputs: { all: { type: "list", default: ten } },
        tasks: [{ ...nesting(path).tasks[0], for_each: "inputs.all" }],
      }),
    ],
  ])("of %s each are refused once they multiply past the limit", async (_, spec) => {
    expect((await load(levels(5, spec), "0.yaml")).nested.size).toBe(1);
    const { diagnostics } = await load(levels(8, spec), "0.yaml").catch((error) => error);
    expect(diagnostics).toMatchObject([{ message: expect.stringContaining("a run can hold at most 100000") }]);
  });

  const inner = { inputs: { n: { type: "number" } }, tasks };
  const ladder = Object.fromEntries(Array.from({ length: 12 }, (_, n) => [`${n}.yaml`, nesting(`${n + 1}.yaml`)]));
  test.each([
    [{ "s.yaml": nesting("b.yaml"), "b.yaml": nesting("s.yaml") }, /without end: .*s.yaml → .*b.yaml → .*s.yaml/],
    [{ "s.yaml": nesting("0.yaml"), ...ladder }, /nested more than 8 deep/],
    [{ "s.yaml": nesting("b.yaml") }, /s.yaml:4:13: cannot read .*b.yaml/],
    [{ "s.yaml": nesting("b.yaml", { m: 1 }), "b.yaml": inner }, /needs the input "n".*has no input "m"/s],
    [{ "s.yaml": nesting("b.yaml", { n: "many" }), "b.yaml": inner }, /must be a number, not "many"/],
    [{ "s.yaml": { inputs: { a: {} }, ...nesting("{inputs.a}") } }, /takes no placeholders/],
  ])("are refused: %#", async (files, message) => {
    await expect(load(files)).rejects.toThrow(message);
  });
});

test("a spec with any part replaced by any value loads or is refused, and never crashes", async () => {
  const whole = {
    inputs: { a: { type: "list", default: [1] }, b: { description: "x" } },
    providers: {
      p: { base_url: "http://localhost/v1", api_key: { env: "K" }, headers: { a: "b" }, with: { body: {} } },
    },
    tiers: { t: { model: "m", provider: "p", price: { input: 1, output: 1 }, fallback: "fast" } },
    mcp: { m: { command: "x", args: ["a"], env: { A: "b" } } },
    specialists: { s: { type: "critic", tools: ["m/x"], check: [{ contains: "a" }], with: { limit: 1 } } },
    goal: "{inputs.b}",
    supervisor: { specialists: ["s"], tier: "t" },
    limits: { timeout: "1m" },
    check: { run: ["a", "{tasks.a.output.x}"] },
    output: "{tasks.b.output}",
    tasks: [
      {
        id: "a",
        prompt: "x",
        specialist: "s",
        schema: { type: "object", properties: { x: { type: "array", items: { $ref: "#" } } } },
      },
      {
        id: "b",
        needs: ["a"],
        if: "tasks.a.output.x",
        for_each: { files: "*" },
        save: "{item.name}",
        chain: [{ run: ["a"], env: { A: "{previous}" } }, { prompt: "{previous}" }],
      },
      { for_each: [{ a: 1 }], prompt: "{item.a}", timeout: 5 },
      { for_each: "tasks.a.output.x", specialist: "spec", with: { path: "x", inputs: { a: "{item.x}" } } },
    ],
  };
  const paths = (value, path = []) => [
    path,
    ...(typeof value === "object" ? Object.keys(value).flatMap((key) => paths(value[key], [...path, key])) : []),
  ];
  const values = fc.oneof(
    fc.jsonValue({ maxDepth: 1 }),
    fc.constantFrom(undefined, null, [], {}, [null], [[]], "", "{previous.a}", "a", { env: 1 }),
  );
  const edits = fc.array(fc.tuple(fc.constantFrom(...paths(whole).slice(1)), values), { minLength: 1, maxLength: 3 });
  const property = fc.asyncProperty(edits, async (changes) => {
    const spec = structuredClone(whole);
    for (const [path, value] of changes) {
      const holder = path.slice(0, -1).reduce((each, key) => each?.[key], spec);
      if (holder && typeof holder === "object") holder[path.at(-1)] = structuredClone(value);
    }
    const outcome = await compile(JSON.stringify(spec)).catch((error) => error);
    if (outcome instanceof Error && !(outcome instanceof Refusal)) throw outcome;
    expect(outcome.diagnostics).not.toEqual([]);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
