import { expect, test } from "vitest";
import { resolveInputs } from "./inputs.ts";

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
  ["object", "a: 1\nb: [c]", { a: 1, b: ["c"] }],
])("a %s from %j", (type, given, expected) => {
  expect(read(type, given)).toEqual(expected);
});

test.each([
  ["number", ""],
  ["number", "1,200"],
  ["number", "0x10"],
  ["number", "12345678901234567890"],
  ["boolean", "maybe"],
  ["list", '["a", "b"'],
  ["object", "[1]"],
  ["string", ["a"]],
])("a %s is not %j", (type, given) => {
  expect(() => read(type, given)).toThrow('the input "a" must be');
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
