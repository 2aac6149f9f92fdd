import { expect, test } from "vitest";
import { asMeant } from "./loose-arguments.ts";

const schema = {
  type: "object",
  properties: {
    path: { type: "string" },
    offset: { type: "integer" },
    all: { type: "boolean" },
    note: { anyOf: [{ type: "string" }, { type: "null" }] },
    edits: { type: "array", items: { type: "object", properties: { line: { type: "integer" } } } },
  },
  required: ["path"],
};

test.each([
  [{ offset: "2" }, { offset: 2 }],
  [{ offset: null, all: "" }, {}],
  [{ all: "True" }, { all: true }],
  [{ path: 2024 }, { path: "2024" }],
  [{ edits: '[{"line": "3"}]' }, { edits: [{ line: 3 }] }],
])("%j means %j", (given, meant) => {
  expect(asMeant(given, schema)).toEqual(meant);
});

test.each([{ path: null }, { path: "2" }, { path: ["a"] }, { note: null }, { offset: "two" }, { offset: "true" }])(
  "%j is left for the schema to judge",
  (given) => {
    expect(asMeant(given, schema)).toEqual(given);
  },
);
