import fc from "fast-check";
import { expect, test } from "vitest";
import { compile, scopeOf } from "../../../../test/support/specs.ts";
import { escapePlaceholders } from "../compile/placeholders.ts";
import { render, renderValue } from "./render.ts";

const inputs = { topic: {}, data: { type: "object" } };
const pieces = [
  "{",
  "}",
  "{{",
  "}}",
  "\\",
  "$",
  "$&",
  " ",
  "\n",
  ".",
  "previous",
  "{previous}",
  "<previous>",
  "</previous>",
  "{item}",
];
const named = ["topic", "{topic}", "inputs.topic", "{inputs.topic}", "{tasks.a.output}", "{tasks.a}", "{#", '{"a": 1}'];
const awkward = fc.array(fc.constantFrom(...pieces, ...named), { maxLength: 12 }).map((parts) => parts.join(""));

async function promptOf(prompt) {
  const tasks = [
    { id: "a", prompt: "x", schema: {} },
    { id: "b", prompt },
  ];
  return (await compile(JSON.stringify({ inputs, tasks }))).graph.tasks.get("b").steps[0].prompt;
}

test("any text, once escaped, stands for itself", async () => {
  const property = fc.asyncProperty(awkward, async (text) => {
    expect(await promptOf(escapePlaceholders(`x${text}`, inputs))).toEqual([`x${text}`]);
  });
  await fc.assert(property, { seed: 2, numRuns: 400 });
});

test("values go in once and whole, whatever they hold", async () => {
  const template = await promptOf("{inputs.topic}|{previous}|{inputs.data}");
  const property = fc.property(awkward, awkward, fc.jsonValue(), (topic, a, value) => {
    expect(render(template, scopeOf({ a }, { topic, data: { value } }))).toBe(
      `${topic}|${a}|${JSON.stringify({ value })}`,
    );
  });
  fc.assert(property, { seed: 3 });
});

test.each([
  'Answer as {"name": {"first": "…"}, "tags": []}',
  "Unbalanced { and }} and {{ other }} and {# and {name}",
  "const { item, previous } = props; <b>{tasks.length}</b> {{ item.name }}",
  "\\{x} and a{2,3} and C:\\{folder}",
])("other braces are plain text: %s", async (text) => {
  expect(await promptOf(text)).toEqual([text]);
});

test("a field that is missing fails with its cause, unless its task was skipped", async () => {
  const template = await promptOf("[{previous.rows.1.name}]");
  expect(render(template, scopeOf({ a: { rows: [{}, { name: null }] } }))).toBe("[null]");
  expect(render(template, scopeOf())).toBe("[]");
  expect(() => render(template, scopeOf({ a: { rows: [{}] } }))).toThrow("tasks.a.output.rows is a list of 1");
  expect(() => render(template, scopeOf({ a: { lines: [] } }))).toThrow("tasks.a.output has the fields lines");
  const inherited = await promptOf("{previous.constructor}");
  expect(() => render(inherited, scopeOf({ a: {} }))).toThrow("has no fields");
});

test("a value inside a pattern matches only itself, but a lone input is a pattern", async () => {
  const check = [{ matches: "^{previous}$" }, { matches: "{inputs.topic}" }];
  const { graph } = await compile({
    inputs,
    tasks: [
      { id: "a", prompt: "x" },
      { id: "b", prompt: "x", check },
    ],
  });
  const patterns = (a) =>
    graph.tasks.get("b").checks.map(({ input }) => new RegExp(renderValue(input, scopeOf({ a }, { topic: a }))));
  expect(patterns(".*").map((pattern) => pattern.test("other"))).toEqual([false, true]);
  const [{ input }] = graph.tasks.get("b").checks;
  fc.assert(
    fc.property(fc.string(), (a) => new RegExp(renderValue(input, scopeOf({ a }))).test(a)),
    { seed: 7 },
  );
});
