import { expect, test } from "vitest";
import { parse } from "yaml";
import { project } from "./support/project.ts";

const planned = { id: "a", specialist: "writer", prompt: "Quote {a.output}.", needs: [], done_when: "", replaces: [] };
const decision = { verdicts: [{ task: "a", pass: true, reason: "" }], decisions: [], facts: [], rejected: [] };
const replies = {
  plan: [{ json: { tasks: [planned] } }],
  tasks: { a: ["done"] },
  barrier: [{ json: { ...decision, next: "stop", goal_met: true, reason: "" } }],
  synthesis: ["ok"],
};
const TEAM = "specialists:\n  writer: { instructions: Write. }\n";

async function afterPlanning(spec, files = {}) {
  const p = project({ "spec.yaml": spec, "replies.yaml": replies, ...files });
  const { code, stderr } = await p.run("plan spec.yaml --replies replies.yaml");
  expect(code, stderr).toBe(0);
  return p;
}

test("the spec's spellings, comments and anchors stay, and its paths move with it", async () => {
  const spec = `# About the file.
goal: &goal Write it.
description: *goal
x-base: &base
  limits: { turns: 5 }
  supervisor: { tier: fast }
<<: *base
inputs:
  version: { default: 3.10 } # Not 3.1.
  agent: { default: 007 }
  empty:
    default: ""
plugins: [tools/plugin.mjs]
${TEAM}  helper: helper.md
  inner: { type: spec, with: { path: inner.yaml } }
`;
  const p = await afterPlanning(spec, {
    "tools/plugin.mjs": 'export default { name: "p", apiVersion: 1 };',
    "helper.md": "---\ndescription: Helps.\ntools: Read\n---\nHelp.\n",
    "inner.yaml": { tasks: [{ run: "true" }] },
    "out/.keep": "",
  });
  expect((await p.run("freeze -o out/frozen.yaml")).code).toBe(0);
  const frozen = p.read("out/frozen.yaml");
  for (const part of ["# About the file.", "{ default: 3.10 } # Not 3.1.", "default: 007", "\\{a.output}"])
    expect(frozen).toContain(part);
  expect(parse(frozen)).toMatchObject({
    description: "Write it.",
    limits: { turns: 5 },
    plugins: ["../tools/plugin.mjs"],
  });
  expect(await p.run("validate out/frozen.yaml")).toMatchObject({ code: 0, stderr: "" });
});

test("a JSON spec is frozen too", async () => {
  const p = await afterPlanning(JSON.stringify({ goal: "Write.", specialists: { writer: {} } }));
  p.write({ "frozen.yaml": (await p.run("freeze")).stdout });
  expect((await p.json("plan frozen.yaml")).waves).toEqual([["a"]]);
});

test("a spec that can be run but not rewritten is refused at its place", async () => {
  const p = await afterPlanning(`goal:\n#Be brief.\n  Write.\n${TEAM}`);
  const { code, stderr } = await p.run("freeze");
  expect(stderr).toMatch(/^spec.yaml:3:3: error: this spec cannot be rewritten/);
  expect(code).toBe(2);
  p.write({ "spec.yaml": p.read("spec.yaml").replace("#", "  #") });
  expect((await p.run("freeze")).code).toBe(0);
});

test("a plan that no longer fits the edited spec is refused", async () => {
  const p = await afterPlanning(`goal: Write.\n${TEAM}`);
  p.write({ "spec.yaml": `goal: Write.\n${TEAM.replace("writer", "poet")}` });
  expect(await p.run("freeze")).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/no longer fits spec.yaml: .*unknown specialist "writer"/),
  });
});

test("a goal that its written tasks met has nothing to freeze", async () => {
  const spec = { goal: "Write.", tasks: [{ id: "a", prompt: "x" }] };
  const p = project({ "spec.yaml": spec, "replies.yaml": replies });
  await p.run("run spec.yaml --replies replies.yaml");
  expect((await p.run("freeze")).stderr).toMatch(/planned no task.*its written tasks met the goal/s);
});
