import { expect, test } from "vitest";
import { compile, scopeOf } from "../../../../test/support/specs.ts";
import { render } from "../graph/render.ts";
import { compilePlan } from "./compile-plan.ts";

const specialists = { market_researcher: {}, "copy-writer": {}, copywriter: {} };
const task = (id, more) => ({
  id,
  specialist: "copywriter",
  prompt: "Do.",
  needs: [],
  done_when: "",
  replaces: [],
  ...more,
});
const plan = async (planned, tasks) =>
  compilePlan(await compile({ goal: "Ship.", inputs: { a: {} }, specialists, tasks }), planned);

test.each([
  ["Market Researcher", "market_researcher"],
  ['"market-researcher".', "market_researcher"],
  ["**Agent:** market\\_researcher", "market_researcher"],
  ["copywriter", "copywriter"],
  ["Copy Writer", undefined],
  ["researcher", undefined],
  ["executor", undefined],
  ["", undefined],
])("the specialist %j is %s", async (specialist, expected) => {
  const { graph, diagnostics } = await plan([task("a", { specialist })]);
  expect(graph.tasks.get("a").steps[0]?.specialist.name).toBe(expected);
  expect(diagnostics.map(({ fix }) => fix)).toEqual(
    expected ? [] : ["use one of: market_researcher, copy-writer, copywriter"],
  );
});

test("all of a plan's mistakes come at once", async () => {
  const planned = [
    task("a b"),
    task("w"),
    task("c", { needs: ["d", "gone"] }),
    task("d", { needs: ["c"], prompt: " " }),
    task("e", { replaces: ["e"] }),
  ];
  expect((await plan(planned, [{ id: "w", prompt: "x" }])).diagnostics.map(({ message }) => message)).toEqual([
    'the task "a b" has an id that is not allowed',
    'the task "w" has the id of another task',
    'the task "c" needs "gone", which is no task',
    'the task "d" has an empty prompt',
    'the task "e" replaces itself',
    "these tasks wait for one another: c → d → c",
  ]);
});

test("in a planner's text only {previous} is a placeholder, and only for a lone need", async () => {
  const prompt = "{previous} {inputs.a} {tasks.a.output} <previous>";
  const { graph } = await plan([
    task("a", { prompt }),
    task("b", { prompt, needs: ["a"], done_when: prompt }),
    task("c", { prompt, needs: ["a", "b"] }),
  ]);
  const texts = [...graph.tasks.values()].map(({ steps }) => render(steps[0].prompt, scopeOf({ a: "A" })));
  expect(texts).toEqual([prompt, "A {inputs.a} {tasks.a.output} <previous>", prompt]);
  expect(graph.tasks.get("b")).toMatchObject({ planned: true, doneWhen: [prompt] });
});

test("a replacement, and its replacement, is held to what was asked, and dependants wait for it", async () => {
  const schema = { type: "object" };
  const x = {
    id: "x",
    prompt: "x",
    schema,
    check: { contains: "{tasks.w.output}" },
    save: "x.json",
    done_when: "Old.",
  };
  const program = await compile({
    goal: "Ship.",
    specialists,
    tasks: [{ id: "w", prompt: "x" }, x, { id: "y", needs: "x", prompt: "y" }],
  });
  const { graph, diagnostics } = compilePlan(program, [
    task("x2", { replaces: ["x"], needs: ["x"] }),
    task("x3", { replaces: ["x2"], needs: ["x", "x2"], done_when: "New." }),
  ]);
  const { steps, checks, save, doneWhen, dependencies } = graph.tasks.get("x3");
  expect(diagnostics).toEqual([]);
  expect([steps[0].schema, checks, save, doneWhen.join("")]).toEqual([
    schema,
    program.graph.tasks.get("x").checks,
    ["x.json"],
    "New.\n\nOld.",
  ]);
  expect(dependencies).toEqual(["x", "x2", "w"]);
  expect(graph.tasks.get("y").dependencies).toEqual(["x", "x2", "x3"]);
  expect(program.graph.tasks.get("y").dependencies).toEqual(["x"]);
});

test("a task that is verified item by item cannot be replaced", async () => {
  const written = [{ id: "x", prompt: "x", for_each: ["a"], check: { contains: "{item}" } }];
  expect((await plan([task("x2", { replaces: ["x"] })], written)).diagnostics[0].message).toContain("item by item");
});
