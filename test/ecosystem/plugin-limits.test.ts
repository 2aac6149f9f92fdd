import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { call, staged } from "../support/answers.ts";

/** A spec whose task `job` is of a plugin's type, written as `source`, and whose next task leaves a file. */
function withType(source, answer) {
  const tasks = [
    { id: "job", specialist: "custom", prompt: "Do it." },
    { id: "next", needs: "job", run: "touch went-on" },
  ];
  const plugin = `export default { name: "p", apiVersion: 1, subagents: { custom: { description: "A type.", ${source} } } };`;
  return staged({ plugins: ["./plugin.mjs"], tasks }, answer, { "plugin.mjs": plugin });
}

describe.each([
  ["a read-only type", "readOnly: true,"],
  ["a type with no tool that writes", ""],
])("%s", (_, flags) => {
  const asksFor = (tool) => `${flags} run: async (_, { ask }) => ({ output: await ask({ tools: ["${tool}"] }) })`;

  test.each(["write", "edit", "shell"])("cannot ask for %s, and no model is offered it", async (tool) => {
    const p = await withType(asksFor(tool), () => "Done.");
    const result = await p.json("run spec.yaml");
    expect(result.code).toBe(1);
    expect(result.tasks.job.reason).toContain(`"${tool}" writes`);
    expect(p.requests).toEqual([]);
  });

  test("can ask for a tool that only reads", async () => {
    const p = await withType(asksFor("read"), ({ results }) => results[0] ?? call("read", { path: "note.txt" }));
    p.write({ "note.txt": "high water" });
    expect((await p.json("run spec.yaml")).tasks.job.output).toContain("high water");
  });
});

describe("a plugin that swallows a halt has not finished", () => {
  const swallows = (request) => `async run(_, context) {
    try { return { output: JSON.stringify(await context.${request}) }; } catch { return { output: "made up" }; }
  }`;

  function expectStopped(p, result) {
    expect(result.code).toBe(3);
    expect(result.tasks.job.status).toBe("pending");
    expect(existsSync(p.path("went-on"))).toBe(false);
  }

  test("at a cap", async () => {
    const p = await withType(swallows("ask()"), () => "the real answer");
    expectStopped(p, await p.json("run spec.yaml --tokens 1"));
    expect((await p.json("resume --tokens 100000")).tasks.job.output).toBe('"the real answer"');
  });

  test("at a question that nobody has answered", async () => {
    const p = await withType(swallows('suspend("Go on?")'));
    expectStopped(p, await p.json("run spec.yaml"));
    expect((await p.json("resume --approve job")).tasks.job.output).toBe('{"approved":true}');
  });
});
