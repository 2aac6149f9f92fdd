// What a row's result has no place for.
import { expect, test } from "vitest";
import { batchProject, FANOUT } from "./support.ts";

const SCRIPTED = `${FANOUT} --wait --replies replies.yaml`;
const withTasks = (tasks, replies) =>
  batchProject({
    spec: { inputs: { word: {} }, specialists: { finder: { tools: ["web_search"] } }, tasks },
    files: { "replies.yaml": { tasks: replies } },
  });

test("a batch names the failures that allow_failure lets pass", async () => {
  const tasks = [
    { id: "lint", run: ["test", "{inputs.word}", "!=", "w1"], allow_failure: true },
    { id: "each", for_each: ["w2", "x"], run: ["test", "{inputs.word}", "!=", "{item}"], allow_failure: 1 },
  ];
  const { code, notices } = await withTasks(tasks, {}).json(SCRIPTED);
  expect(notices.toSorted()).toEqual([
    "in row 2, and perhaps in others, lint failed, which allow_failure lets pass",
    "in row 3, and perhaps in others, items of each failed, which allow_failure lets pass",
  ]);
  expect(code).toBe(0);
});

test("show lists the sources of an answer that is data, and those of a text only once", async () => {
  const sources = [{ url: "https://example.com/tides", title: "Tides" }];
  const find = { specialist: "finder", prompt: "Find {inputs.word}." };
  const here = withTasks(
    [
      { ...find, id: "data", schema: { type: "object" } },
      { ...find, id: "text" },
    ],
    { data: [{ json: { at: 12 }, sources }], text: [{ text: "Noon.", sources }] },
  );
  const { batch } = await here.json(SCRIPTED);
  const { stdout } = await here.run(`show ${batch} 1`);
  expect(stdout).toMatch(/"at": 12\s+}\s+Sources\s+- Tides: <https:\/\/example.com\/tides>/);
  expect(stdout.match(/example.com/g)).toHaveLength(2);
});
