import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { plan, Refusal, resume, run, validate } from "../../dist/index.mjs";
import { staged } from "../support/answers.ts";
import { project } from "../support/project.ts";

const spec = {
  inputs: { n: { type: "number" } },
  tasks: [
    { id: "a", prompt: "a {inputs.n}" },
    { id: "b", prompt: "b {previous}" },
  ],
};

test("a program validates, plans and runs a spec, and sees its events", async () => {
  const p = await staged(spec, ({ prompt }) => prompt, { "bad.yaml": "tasks:\n  - promt: x\n" });
  const [file, options, types] = [p.path("spec.yaml"), { workspace: p.dir, env: p.env }, []];
  expect(await validate(file)).toEqual([]);
  expect(await validate(p.path("bad.yaml"))).toMatchObject([{ place: { line: 2, column: 5 } }]);
  expect((await plan(file, options)).waves).toEqual([["a"], ["b"]]);
  await expect(run(file, options)).rejects.toBeInstanceOf(Refusal);

  const result = await run(file, { ...options, inputs: { n: 1 }, onEvent: ({ type }) => types.push(type) });
  expect(result).toMatchObject({ status: "done", output: "b a 1" });
  expect(types).toEqual(p.events().map(({ type }) => type));
});

test("an aborted run is interrupted, and the program can resume it", async () => {
  const controller = new AbortController();
  const p = await staged(spec, ({ prompt }) =>
    prompt.startsWith("b") && !controller.signal.aborted ? controller.abort() : prompt,
  );
  const options = { workspace: p.dir, env: p.env };
  expect((await run(p.path("spec.yaml"), { ...options, inputs: { n: 1 }, signal: controller.signal })).status).toBe(
    "interrupted",
  );
  expect(await resume(undefined, options)).toMatchObject({ status: "done", usage: { calls: 2 } });
});

test("a program answers approvals, and its plugins cannot take a built-in's name", async () => {
  const p = project({ "spec.yaml": { tasks: [{ specialist: "approval", prompt: "Go?" }] } });
  const options = { workspace: p.dir };
  expect((await run(p.path("spec.yaml"), { ...options, approve: (_, question) => question === "Go?" })).status).toBe(
    "done",
  );
  expect((await run(p.path("spec.yaml"), { ...options, approve: () => "no" })).status).toBe("failed");
  const plugins = [
    { name: "p", apiVersion: 1, subagents: { reviewer: { description: "", run: () => ({ output: "" }) } } },
  ];
  await expect(run(p.path("spec.yaml"), { ...options, plugins })).rejects.toThrow(/reuses a name/);
});

test("a plugin's logging and stray errors spoil neither the result nor the run", async () => {
  const plugin = `console.log("loaded"); export default { name: "p", apiVersion: 1, subagents: { noisy: { description: "", model: false,
    run: () => new Promise((resolve) => { setTimeout(() => { setTimeout(resolve, 0, { output: "fine" }); throw new Error("stray"); }); }) } } };`;
  const p = project({ "spec.yaml": { plugins: ["./p.mjs"], tasks: [{ specialist: "noisy" }] }, "p.mjs": plugin });
  expect(await p.run("run spec.yaml")).toMatchObject({
    code: 0,
    stdout: "fine\n",
    stderr: expect.stringMatching(/loaded.*stray/s),
  });
});

test("runs are never stored through a link that the workspace brought", async () => {
  const p = project({ "spec.yaml": { tasks: [{ run: "true" }] }, "elsewhere/file": "" });
  symlinkSync("elsewhere", p.path(".wavework"));
  expect(await p.run("run spec.yaml")).toMatchObject({ code: 2, stderr: expect.stringContaining("symbolic link") });
});

test("a plugin that waits for ever, with nothing left to wake it, is no success", async () => {
  const plugin = `export default { name: "p", apiVersion: 1, subagents: { stuck: { description: "", model: false, waits: true, run: () => new Promise(() => {}) } } };`;
  const p = project({ "spec.yaml": { plugins: ["./p.mjs"], tasks: [{ specialist: "stuck" }] }, "p.mjs": plugin });
  expect(await p.run("run spec.yaml")).toMatchObject({ code: 1, stderr: expect.stringContaining("can never happen") });
});
