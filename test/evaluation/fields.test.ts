import { expect, test } from "vitest";
import { evaluation } from "./support.ts";

/** Which cases pass, when each one's answer is its column `answer`. */
async function passes(equals, file, text) {
  const spec = { inputs: { answer: {} }, tasks: [{ prompt: "{inputs.answer}" }], expect: { equals } };
  const p = await evaluation({ spec, answer: ({ brief }) => brief, files: { [file]: text } });
  expect((await p.run(`eval spec.yaml --cases ${file}`)).code).toBe(0);
  return (await p.results()).map(({ passed }) => passed);
}

const RIGHT = [
  ["1200.50", 1200.5],
  ["true", true],
  ["FALSE", false],
  ['["a", "b"]', ["a", "b"]],
  ["00501", "00501"],
  ["30", "30"],
  ["billing ", "billing"],
];
const WRONG = [
  ["1200.50", 1200],
  ["TRUE", false],
  ["00501", 501],
  ["30", "30.0"],
  ["Billing", "billing"],
  ['["a"]', ["a", "b"]],
  ['["a"]', { 0: "a" }],
  ['{"a": null}', { b: null }],
];

test("a case's cell is compared with a field as that field's kind of value", async () => {
  const cell = (text) => `"${text.replaceAll('"', '""')}"`;
  const rows = [...RIGHT, ...WRONG].map(([label, field]) => `${cell(label)},${cell(JSON.stringify({ field }))}\n`);
  const passed = await passes({ field: "{case.label}" }, "cases.csv", `label,answer\n${rows.join("")}`);
  expect(passed).toEqual([...RIGHT.map(() => true), ...WRONG.map(() => false)]);
});

test("a JSONL case's numbers and lists are compared with fields exactly", async () => {
  const answer = (id) => JSON.stringify(`{"id": ${id}, "tags": ["a"]}`);
  const row = (id) => `{"id": 1234567890123456789, "tags": ["a"], "answer": ${answer(id)}}\n`;
  const cases = row("1234567890123456789") + row("1234567890123456788");
  expect(await passes({ id: "{case.id}", tags: "{case.tags}" }, "cases.jsonl", cases)).toEqual([true, false]);
});

test("a spreadsheet's TRUE is the answer true", async () => {
  const cases = "label,answer\nTRUE,true\nFALSE,true\n";
  expect(await passes("{case.label}", "cases.csv", cases)).toEqual([true, false]);
});

test("a formatted number is not held against an answer that has to be a number", async () => {
  const spec = { tasks: [{ prompt: "Name {inputs.n}", schema: { type: "number" } }] };
  const files = { "cases.csv": "n;label\n1;1200,5\n2;1200.5\n3;none\n" };
  const p = await evaluation({ spec, files, answer: () => "1200.5" });
  const { code, stdout, stderr } = await p.run("eval spec.yaml --cases cases.csv");
  expect(code).toBe(3);
  expect(stdout + stderr).toContain('"1200,5" is compared with a number');
  expect((await p.results()).map(({ passed }) => passed)).toEqual([null, true, false]);
});
