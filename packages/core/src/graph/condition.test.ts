import { parseJson } from "@wavework/sdk";
import { expect, test } from "vitest";
import { scopeOf } from "../../../../test/support/specs.ts";
import { parseCondition } from "./condition.ts";

const outputs = {
  word: "\n Urgent\r\n",
  status: " M a.js",
  count: "1234567890123456789\n",
  fenced: '```json\n{"id": 1234567890123456789}\n```',
  each: ["yes\n", "no\n"],
  found: parseJson('{"id": 1234567890123456789, "ids": [1234567890123456789], "label": "urgent "}'),
};
const inputs = parseJson('{"near": 1234567890123456788, "fromFile": "urgent\\n"}');
const holds = (source) => parseCondition(source).holds(scopeOf(outputs, inputs), false);

test.each([
  ["tasks.word.output == 'urgent'", true],
  ["tasks.word.output != 'urgent'", false],
  ["tasks.word.output == 'urgent now'", false],
  ["tasks.found.output.label == inputs.fromFile", true],
  ["startsWith(tasks.word.output, 'urg') && endsWith(tasks.word.output, 'gent')", true],
  ["startsWith(tasks.status.output, ' M') && contains(tasks.status.output, ' M ')", true],
  ["contains(tasks.each.output, 'no')", true],
  ['contains(fromJSON(\'["urgent", "high"]\'), tasks.word.output)', true],
  ["tasks.word.output > 1 || tasks.word.output <= 1", false],
  ["'a' < 'B' && null == 0 && true >= 1", true],
])("white space around text doesn't count: %s", (source, expected) => {
  expect(holds(source)).toBe(expected);
});

test.each([
  ["tasks.found.output.id == 1234567890123456789", true],
  ["tasks.found.output.id == 1234567890123456788", false],
  ["tasks.found.output.id == '1234567890123456789'", true],
  ["tasks.found.output.id == inputs.near", false],
  ["tasks.found.output.id > inputs.near", true],
  ["tasks.count.output == inputs.near", false],
  ["contains(tasks.found.output.ids, inputs.near)", false],
  ["contains(tasks.found.output.ids, tasks.count.output)", true],
  ["endsWith(tasks.found.output.id, '789')", true],
  ["fromJSON(tasks.fenced.output).id == tasks.found.output.id", true],
  ["contains(toJSON(tasks.found.output), '\"id\": 1234567890123456789,')", true],
])("long numbers are exact: %s", (source, expected) => {
  expect(holds(source)).toBe(expected);
});
