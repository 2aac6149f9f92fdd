import { stringifyJson } from "@wavework/sdk";
import { expect, test } from "vitest";
import { project } from "../../../../test/support/project.ts";
import { loadReplies } from "./replies.ts";

const load = (text) => loadReplies(project({ "r.yaml": text }).path("r.yaml"));

test("a lone reply is a list of one, and text keeps its spelling", async () => {
  const replies = await load(
    "\ufefftasks:\r\n  a: 1.10\r\n  b[2]: [no, { json: 1.10 }]\r\n  p/c: { text: cut, stop: cut_off }\r\nsynthesis: Done.\r\n",
  );
  expect(replies).toEqual({
    tasks: { a: ["1.10"], "b[2]": ["no", { json: 1.1 }], "p/c": [{ text: "cut", stop: "cut_off" }] },
    synthesis: ["Done."],
    plan: [],
    barrier: [],
    verdicts: [],
    review: [],
    expect: [],
  });
  expect(replies.tasks.constructor).toBeUndefined();
});

test("mistakes are placed, all at once", async () => {
  await expect(
    load("tasks:\n  a:\n    - tools: [{ name: read, args: {} }]\nreview:\n  - { approved: true }\n"),
  ).rejects.toThrow(/r.yaml:3:29: unknown key "args".*"input".*\n.*r.yaml:5:7: unknown key "approved".*json/);
});

test("long numbers and codes in JSON and in a tool's input stay exact", async () => {
  const data = "{ id: 1234567890123456789, zip: 00501, score: 0.50 }";
  const { path } = project({ "r.yaml": `tasks: { a: { json: ${data}, tools: [{ name: t, input: ${data} }] } }` });
  const [{ json, tools }] = (await loadReplies(path("r.yaml"))).tasks.a;
  expect(stringifyJson(json)).toBe('{"id":1234567890123456789,"zip":"00501","score":0.5}');
  expect(tools[0].input).toEqual(json);
});
