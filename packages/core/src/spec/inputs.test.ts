import { ExactNumber, stringifyJson } from "@wavework/sdk";
import fc from "fast-check";
import { expect, test } from "vitest";
import { resolveInputs } from "./inputs.ts";

const ID = "1234567890123456789";
const id = new ExactNumber(ID);
const read = (type, value) => resolveInputs({ a: { type } }, { a: value }).a;

test.each([
  ["string", " 007\n", " 007\n"],
  ["string", 7, "7"],
  ["number", " -1.5e2\n", -150],
  ["boolean", "FALSE", false],
  ["list", '["a", 1, 3.10]', ["a", 1, "3.10"]],
  ["list", "[a, no]", ["a", "no"]],
  ["list", "- a\n- b: c\n", ["a", { b: "c" }]],
  ["list", "\ufeffSmith, J\r\n\r\n007\r\n", ["Smith, J", "007"]],
  ["list", "[warn] disk\n[info] up", ["[warn] disk", "[info] up"]],
  ["list", "", []],
  ["number", ID, id],
  ["number", `+00${ID}.`, id],
  ["number", "00501", 501],
  ["string", id, ID],
  ["list", `[${ID}, {"id": ${ID}, "price": 1.50}]`, [id, { id, price: 1.5 }]],
  ["list", `- { id: ${ID}, zips: [00501] }`, [{ id, zips: ["00501"] }]],
  ["list", '```json\r\n[\r\n  "a",\r\n  "b"\r\n]\r\n```\r\n', ["a", "b"]],
  ["list", "~~~yaml\n- a\n~~~", ["a"]],
  ["list", "```\na\nb\n```", ["a", "b"]],
  ["list", '```json ["a"]```', ["a"]],
  ["list", `{"id": ${ID}}\r\n\r\n{"id": 2}\r\n`, [{ id }, { id: 2 }]],
  ["list", '```jsonl\n{"a": 1}\n```', [{ a: 1 }]],
  [
    "list",
    '["a", 1]\n["b", 2]',
    [
      ["a", 1],
      ["b", 2],
    ],
  ],
  ["list", "  - a\n  - b\n", ["a", "b"]],
  ["list", "# names\n---\n- a\n", ["a"]],
  ["list", "-\n  a: 1\n", [{ a: 1 }]],
  ["list", "['a', 'b',]", ["a", "b"]],
  ["list", "#news\n#sport", ["#news", "#sport"]],
  ["list", "-5\n-6", ["-5", "-6"]],
  ["list", "[2027-01-02] up [ok]\n[2027-01-03] down [bad]", ["[2027-01-02] up [ok]", "[2027-01-03] down [bad]"]],
  ["object", `{"a": [{"id": ${ID}}]}`, { a: [{ id }] }],
  [
    "object",
    `  a: { zip: 00501, tel: +4930123, v: 3.10, on: False }\n  id: ${ID}`,
    { a: { zip: "00501", tel: "+4930123", v: "3.10", on: false }, id },
  ],
  ["object", '```json\n{"a": 1}\n```', { a: 1 }],
  ["object", "a: 1\nb: [c]", { a: 1, b: ["c"] }],
])("a %s from %j", (type, given, expected) => {
  expect(read(type, given)).toEqual(expected);
});

test.each([
  ["number", ""],
  ["number", "1,200"],
  ["number", "0x10"],
  ["boolean", "maybe"],
  ["list", '["a", "b"'],
  ["object", "[1]"],
  ["string", ["a"]],
])("a %s is not %j", (type, given) => {
  expect(() => read(type, given)).toThrow('the input "a" must be');
});

test.each([
  ["list", 'Here it is:\n```json\n["a"]\n```', "a Markdown fence that doesn't surround all of it"],
  ["list", '```json\n["a"]', "a Markdown fence"],
  ["list", '{"a": 1}\n{"a": 2', "line 2 is not one whole JSON object"],
  ["list", '{"a": 1},\n{"a": 2}', "line 1 is not one whole JSON object"],
  ["list", '{\n  "names": ["a"]\n}', "it is one JSON object"],
  ["list", "names:\n  - a\n  - b", '"names:" stands above the list'],
  ["list", 'Here they are\n[\n"a"\n]', "stands above the list"],
  ["list", '// exported today\n{"a": 1}\n{"a": 2}', '"// exported today" stands above the list'],
  ["list", "- a: 1\n\tb: 2", "cannot be indented with tabs"],
  ["list", '["a", "b"] and so on', "on line 1"],
  ["list", "[“a”, “b”]", "curly quotes"],
  ["list", '[\n// the first\n"a"\n]', "on line 2, YAML reads this comment as text"],
  ["list", "- a\n- Close bug #12", "on line 2, YAML reads the rest of this line as a comment"],
  ["object", "{a:1}", "a key with no value"],
  ["object", "a: 1\na: 2", 'on line 2, "a" is given twice'],
])("the refusal of the %s %j names its cause", (type, given, cause) => {
  expect(() => read(type, given)).toThrow(cause);
});

test("records come back the same as JSON or JSONL, in a fence or not, with any line end", () => {
  const value = fc.oneof(fc.string(), fc.integer(), fc.constantFrom(id, "```", null, [id]));
  const records = fc.array(fc.record({ a: value, b: value }, { noNullPrototype: true }), { minLength: 1 });
  const form = fc.constantFrom(
    (list) => stringifyJson(list),
    (list) => stringifyJson(list, 2),
    (list) => list.map((record) => stringifyJson(record)).join("\n"),
  );
  const wrapping = fc.constantFrom(["", ""], ["\ufeff\n", "\n\n"], ["```json\n", "\n```\n"]);
  fc.assert(
    fc.property(records, form, wrapping, fc.constantFrom("\n", "\r\n"), (list, write, [before, after], lineEnd) => {
      expect(read("list", (before + write(list) + after).replaceAll("\n", lineEnd))).toEqual(list);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("defaults fill in, and every mistake comes at once with its fix", () => {
  const declared = {
    topic: { type: "string", description: "The subject" },
    n: { type: "number", default: 3 },
    constructor: { type: "string", default: "c" },
  };
  expect(resolveInputs(declared, { topic: "", n: "" })).toEqual({ topic: "", n: 3, constructor: "c" });
  expect(() => resolveInputs(declared, { topik: "a", n: "x" })).toThrow(
    /did you mean "topic".*\n.*missing \(The subject\).*-i topic=VALUE.*\n.*must be a number/,
  );
});
