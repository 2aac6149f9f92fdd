import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { EVAL, evaluation } from "../evaluation/support.ts";
import { batchProject, FANOUT } from "../fanout/support.ts";
import { modelServer } from "../support/model-server.ts";

const READ = { id: "read", attach: "{inputs.word}.md", prompt: "Read it." };

/** A finished batch of three rows, each with a file of its own. The model answers with the file's text. */
async function finished(tasks) {
  const model = await modelServer(({ brief }) => /\n(.+)\n<\/attachment>/.exec(brief)?.[1] ?? "plain");
  const files = { "w0.md": "zero", "w1.md": "one", "w2.md": "two" };
  const spec = { inputs: { word: {} }, tasks, output: "{tasks.read.output}" };
  const here = batchProject({ spec, files, env: model.env });
  expect((await here.run(`${FANOUT} --wait`)).code).toBe(0);
  return { ...here, outputs: async () => (await here.results()).map(({ output }) => output) };
}

test("resume redoes only the tasks whose attachment was edited, and only once", async () => {
  const here = await finished([READ, { prompt: "Say {inputs.word}." }]);
  here.write({ "w1.md": "edited" });
  rmSync(here.path("w2.md"));
  expect(await here.json("resume --wait --limit 1")).toMatchObject({ code: 0, session: { calls: 0 }, notices: [] });
  expect(await here.json("resume --wait")).toMatchObject({
    code: 0,
    rows: { done: 3, failed: 0 },
    session: { calls: 1 },
    notices: [expect.stringContaining("1 of the finished rows, such as w1.md in row 2, so they run again")],
  });
  expect(await here.outputs()).toEqual(["zero", "edited", "two"]);
  expect(await here.json("resume --wait")).toMatchObject({ code: 0, session: { calls: 0 }, notices: [] });
});

test("a file that the batch saved itself is no news", async () => {
  const here = await finished([READ, { needs: "read", prompt: "Rewrite it.", save: "{inputs.word}.md" }]);
  expect((await here.json("resume --wait")).notices).toEqual([expect.stringContaining("save replaced")]);
});

test("rows whose commands may have changed the file are kept, with a notice", async () => {
  const here = await finished([READ, { needs: "read", run: "echo stamped > w0.md" }]);
  expect(await here.json("resume --wait")).toMatchObject({
    session: { calls: 0 },
    notices: [expect.stringContaining("such as w0.md in row 1. They are kept")],
  });
});

test.each([
  [
    "says that a case was scored on a file that has been edited",
    [],
    ["such as notes.md in row 1. Their scores are for the old"],
  ],
  ["says nothing if its cases have trees of their own", [{ id: "copy", prompt: "Name 0", save: "copy.md" }], []],
])("a resumed evaluation %s", async (_, more, said) => {
  const tasks = [...more, { id: "name", attach: "notes.md", prompt: "Name {inputs.n}" }];
  const spec = { tasks, output: "{tasks.name.output}" };
  const p = await evaluation({ spec, cases: 2, files: { "notes.md": "old" } });
  await p.run(`${EVAL} --limit 1`);
  p.write({ "notes.md": "new" });
  const { code, notices } = await p.json("resume");
  expect(code).toBe(0);
  expect(notices.filter((text) => text.includes("attachment"))).toEqual(
    said.map((text) => expect.stringContaining(text)),
  );
});
