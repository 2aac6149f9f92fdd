import { expect, test } from "vitest";
import { parse } from "yaml";
import { barrier, plan, staged, verdicts } from "./support/answers.ts";
import { project } from "./support/project.ts";

const from = (file) => ({ file });

test("a prompt, instructions, criteria and a schema come from files beside the file that names them", async () => {
  const task = { specialist: "poet", prompt: from("p.md"), done_when: from("done.md"), schema: from("shape.yaml") };
  const p = await staged(
    {},
    (request) => ({ json: request.format === "verdicts" ? { verdicts: verdicts(request) } : { line: "Waves" } }),
    {
      "wavework.config.yaml": { specialists: { poet: { instructions: from("poet.md") } } },
      "package.json": "{}",
      "poet.md": "You rhyme.",
      "team/spec.yaml": {
        inputs: { topic: { default: "tides" } },
        tasks: [task],
        output: "{tasks.task-1.output.line}",
      },
      "team/p.md": "\ufeffWrite of\r\n{inputs.topic}.",
      "team/done.md": "It scans.",
      "team/shape.yaml": { type: "object", properties: { line: { type: "string" } }, required: ["line"] },
    },
  );
  expect(await p.json("run team/spec.yaml")).toMatchObject({ code: 0, output: "Waves" });
  expect(p.requests[0].prompt).toMatch(/^Write of\ntides\.\n\nYour answer/);
  expect(p.requests[0].text).toContain("You rhyme.");
  expect(p.requests[1].text).toContain("It scans.");
});

test.each([
  [{ prompt: from("a.md") }, "One.\nOf {inputs.topik}.", "a.md:2:4"],
  [{ chain: [{ prompt: from("a.md") }] }, "{item}", "a.md:1:1"],
  [{ prompt: "x", schema: from("a.md") }, "type: object\nproperties:\n  a: { type: strng }\n", "a.md:3:"],
  [{ prompt: "x", schema: from("a.md") }, "Some words.", "a.md holds no JSON Schema"],
  [{ prompt: from("a.md") }, " \n", "a.md is empty"],
  [{ prompt: from("a.md") }, Buffer.from([0xff, 0xd8]), "not UTF-8"],
  [{ prompt: from("b.md") }, "x", "cannot read b.md: there is no such file"],
  [{ prompt: from("a.md"), run: "true" }, "x", "spec.yaml:"],
  [{ prompt: { Note: "a.md" } }, "x", "put it in quotes; to read it from a file"],
])("%j is one diagnostic, at its place", async (task, content, message) => {
  const { code, stderr } = await project({ "spec.yaml": { tasks: [task] }, "a.md": content }).run("validate spec.yaml");
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(stderr.match(/^\S.*:\d+:\d+/gm), stderr).toHaveLength(1);
});

test("a resume does again only the task whose file has changed", async () => {
  const tasks = ["a", "b"].map((id) => ({ id, prompt: from(`${id}.md`) }));
  const p = await staged({ tasks }, undefined, { "a.md": "A", "b.md": "B" });
  await p.run("run spec.yaml");
  p.write({ "b.md": "B2" });
  await p.run("resume");
  expect(p.requests.slice(2).map(({ prompt }) => prompt)).toEqual(["B2"]);
});

test("a run cannot save over a file that it includes", async () => {
  const p = await staged({ tasks: [{ prompt: from("p.md"), save: "p.md" }] }, undefined, { "p.md": "Hi" });
  expect((await p.run("run spec.yaml")).stderr).toContain("a file that this run is made from");
});

test("a frozen plan has the goal's text, and finds the other files from its new folder", async () => {
  const spec = { goal: from("goal.md"), specialists: { writer: { instructions: from("writer.md") } } };
  const answer = (request) => (request.format === "plan" ? plan(["a"]) : request.format ? barrier(request) : "ok");
  const p = await staged(spec, answer, { "goal.md": "Chart the tides.", "writer.md": "Write.", "out/.keep": "" });
  await p.run("plan spec.yaml");
  expect((await p.run("freeze -o out/frozen.yaml")).code).toBe(0);
  expect(parse(p.read("out/frozen.yaml"))).toMatchObject({
    specialists: { writer: { instructions: from("../writer.md") } },
    tasks: [{ prompt: expect.stringContaining("Chart the tides.") }],
  });
  expect((await p.run("validate out/frozen.yaml")).code).toBe(0);
});
