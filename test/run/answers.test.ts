import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { approval, call, isReview, staged } from "../support/answers.ts";

describe("thinking in an answer", () => {
  const THOUGHT = "<think>Is it URGENT? No.</think>";

  test("is neither saved nor passed on", async () => {
    const tasks = [{ prompt: "Greet.", save: "hi.txt" }, { run: ["echo", "{previous}"] }];
    const p = await staged({ tasks }, () => `${THOUGHT}Bonjour`);
    expect((await p.run("run spec.yaml")).stdout).toBe("Bonjour\n");
    expect(p.read("hi.txt")).toBe("Bonjour");
  });

  test("satisfies no check", async () => {
    const p = await staged({ tasks: [{ prompt: "Greet.", check: { contains: "URGENT" } }] }, () => `${THOUGHT}Bonjour`);
    expect((await p.run("run spec.yaml")).code).toBe(1);
  });

  test("alone is an empty answer", async () => {
    const p = await staged({ tasks: [{ prompt: "Greet." }] }, () => THOUGHT);
    expect(await p.json("run spec.yaml")).toMatchObject({ code: 1, reason: expect.stringContaining("it is empty") });
  });
});

describe("a tool call that is written as text", () => {
  const input = { path: "a.txt", content: "made" };
  const AS_TEXT = `<tool_call>${JSON.stringify({ name: "write", arguments: input })}</tool_call>`;
  const spec = { tasks: [{ specialist: "executor", prompt: "Make a.txt." }] };

  test("is pointed out, and the model is asked again", async () => {
    const p = await staged(spec, (request) => {
      if (isReview(request)) return approval;
      if (request.results.length) return "Made it.";
      return request.text.includes("written as text") ? call("write", input) : AS_TEXT;
    });
    expect(await p.json("run spec.yaml --no-sandbox")).toMatchObject({ code: 0, output: "Made it." });
    expect(p.read("a.txt")).toBe("made");
  });

  test("fails the task if it goes on, pointing at the server", async () => {
    const p = await staged(spec, () => AS_TEXT);
    const { code, tasks } = await p.json("run spec.yaml --no-sandbox");
    expect(code).toBe(1);
    expect(tasks["task-1"].reason).toMatch(/as text.*tool parser/);
    expect(p.requests).toHaveLength(2);
    expect(existsSync(p.path("a.txt"))).toBe(false);
  });

  test("is an answer like any other from a subagent with no tools", async () => {
    const p = await staged({ tasks: [{ prompt: "Show an example." }] }, () => AS_TEXT);
    expect((await p.json("run spec.yaml")).output).toBe(AS_TEXT);
  });
});

test.each([
  [{ offset: "2" }, "2\ttwo"],
  [{ offset: null, limit: "1" }, "1\tone\n[Lines 1 to 1 of 2"],
])("read takes %j as it was meant", async (more, expected) => {
  const spec = { tasks: [{ specialist: "researcher", prompt: "Read it." }] };
  const answer = ({ results }) => results[0] ?? call("read", { path: "a.txt", ...more });
  const p = await staged(spec, answer, { "a.txt": "one\ntwo\n" });
  expect((await p.json("run spec.yaml")).output.slice(0, expected.length)).toBe(expected);
});

test("a plugin's own question is in the events and in show, once", async () => {
  const plugin = `export default { name: "p", apiVersion: 1, subagents: { critic: { description: "Criticises.",
    async run(_, { task, ask }) { return { output: await ask({ prompt: "List 3 problems. " + task.prompt, instructions: "Be harsh." }) }; } } } };`;
  const p = await staged(
    { plugins: ["./p.mjs"], tasks: [{ id: "c", specialist: "critic", prompt: "Tea." }] },
    undefined,
    { "p.mjs": plugin },
  );
  await p.run("run spec.yaml");
  await p.run("resume");
  expect(p.events().filter(({ type }) => type === "asked")).toMatchObject([{ prompt: "List 3 problems. Tea." }]);
  expect((await p.run("show c")).stdout).toMatch(/Instructions\s+Be harsh\.\s+Asked\s+List 3 problems\. Tea\./);
});
