import { join } from "node:path";
import { expect, test } from "vitest";
import { testRun } from "wavework/testing";
import { repository } from "../support/project.ts";

test("a spec file runs with its plugin and its replies file", async () => {
  const specs = join(repository, "specs");
  const result = await testRun({ spec: join(specs, "best-of.yaml"), replies: join(specs, "best-of.replies.yaml") });
  expect(result).toMatchObject({ status: "done", output: "Builds now take half the time", usage: { calls: 4 } });
  expect(result.events).toContainEqual(expect.objectContaining({ type: "progress", text: "choosing" }));
});

test("files go in and come out, and tools run for real", async () => {
  const edit = { name: "edit", input: { path: "src/a.txt", old: "cold", new: "warm" } };
  const { status, files } = await testRun({
    spec: { tasks: [{ id: "fix", specialist: "executor", prompt: "Warm it." }] },
    files: { "src/a.txt": "cold tea" },
    replies: { tasks: { fix: [{ tools: [edit] }, "Warmed."] }, review: [{ json: { approved: true, findings: [] } }] },
  });
  expect({ status, files }).toEqual({ status: "done", files: { "src/a.txt": "warm tea" } });
});

test("a call with no reply fails rather than reach a model", async () => {
  const { tasks } = await testRun({ spec: { tasks: [{ id: "a", prompt: "Hi." }] } });
  expect(tasks.a).toMatchObject({ status: "failed", reason: expect.stringMatching(/repl(y|ies)/) });
});

test("a bad spec or plugin is thrown", async () => {
  await expect(testRun({ spec: { tasks: [{ specialist: "nobody", prompt: "Hi." }] } })).rejects.toThrow("nobody");
  const plugins = [{ name: "old", apiVersion: 0 }];
  await expect(testRun({ plugins, spec: { tasks: [{ prompt: "Hi." }] } })).rejects.toThrow('"old" has apiVersion 0');
});
