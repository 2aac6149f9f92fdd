import { expect, test } from "vitest";
import { project } from "./support/project.ts";

const cheap = "tasks:\n  - { prompt: Go., tier: cheap }\n";

test.each([
  ["wavework.config.ts", 'const model: string = "m";\nexport default { tiers: { cheap: model } };'],
  ["wavework.config.mjs", 'export default { tiers: { cheap: "m" } };'],
  [".waveworkrc.cjs", 'module.exports = { tiers: { cheap: "m" } };'],
  ["wavework.config.yml", "\ufefftiers:\r\n  cheap: m\r\n"],
])("a config may be %s", async (name, text) => {
  const { run } = project({ [name]: text, "s.yaml": cheap });
  expect(await run("validate s.yaml")).toEqual({ code: 0, stdout: "s.yaml is valid\n", stderr: "" });
});

test.each([
  ['throw new Error("no luck");', "cannot load wavework.config.mjs: no luck"],
  ["export default 5;", "its default export must be an object"],
  ["export default { tiers: { cheap: [] } };", 'wavework.config.mjs: tiers.cheap: "cheap" must be text or a map'],
])("a broken config module is named: %s", async (text, message) => {
  const { code, stderr } = await project({ "wavework.config.mjs": text, "s.yaml": cheap }).run("validate s.yaml");
  expect(stderr).toContain(message);
  expect(code).toBe(2);
});

test("loading a config runs no other file that cosmiconfig knows", async () => {
  const other = 'throw new Error("it ran");';
  const files = { ".waveworkrc": "tiers: { cheap: m }", ".config/config.cjs": other, "s.yaml": cheap };
  expect(await project(files).run("validate s.yaml")).toMatchObject({ code: 0, stderr: "" });
});

test("a plugin that a spec and its nested spec share is made once, and a missing one is placed", async () => {
  const plugin = `export default () => {
    console.log("made");
    return { name: "p", apiVersion: 1, subagents: { quiet: { description: "d", model: false, run: () => ({ output: 1 }) } } };
  };`;
  const { run, write } = project({
    "p.mjs": plugin,
    ".waveworkrc": { plugins: ["./p.mjs"] },
    "s.yaml": { tasks: [{ specialist: "spec", with: { path: "inner.yaml" } }] },
    "inner.yaml": { tasks: [{ specialist: "quiet" }] },
  });
  expect(await run("validate s.yaml")).toEqual({ code: 0, stdout: "s.yaml is valid\n", stderr: "made\n" });
  write({ "inner.yaml": "goal: Ship.\nplugins:\n  - ./gone.mjs\n" });
  expect((await run("validate s.yaml")).stderr).toContain('inner.yaml:3:5: error: plugin "./gone.mjs" was not found');
});

test("a chain of 20,000 tasks that share an anchor loads in a small heap", async () => {
  const first = "x-base: &base { tier: fast, schema: { type: object } }\ntasks:\n  - prompt: Begin.\n";
  const { run } = project({ "s.yaml": first + '  - { <<: *base, prompt: "{previous}" }\n'.repeat(20_000) });
  const env = { NODE_OPTIONS: "--max-old-space-size=200" };
  expect(await run("validate s.yaml", { env })).toMatchObject({ code: 0, stderr: "" });
});

test("validate notes what a nested spec's agent file goes without, and places a real mistake in that file", async () => {
  const { run, write } = project({
    "s.yaml": { tasks: [{ specialist: "spec", with: { path: "inner.yaml" } }] },
    "inner.yaml": { specialists: { lead: "lead.md" }, tasks: [{ specialist: "lead", prompt: "Go." }] },
    "lead.md": "---\nmodel: fable\ntools: Read, TeamCreate\n---\nYou lead.",
  });
  const { code, stderr } = await run("validate s.yaml");
  expect(stderr).toMatch(/^note: lead\.md:2: .*"fable".*\nnote: lead\.md:3: .*TeamCreate\n$/);
  expect(code).toBe(0);
  write({ "lead.md": "---\ntools: Bash(git *)\n---\nYou lead." });
  expect((await run("validate s.yaml")).stderr).toMatch(/^lead\.md:2:1: error:/);
});
