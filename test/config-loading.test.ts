import { expect, test } from "vitest";
import { project } from "./support/project.ts";

const spec = { tasks: [{ prompt: "Go.", tier: "cheap" }] };

test.each([".config/config.js", ".config/config.cjs"])("loading a config module does not run %s", async (name) => {
  const { run, read } = project({
    "wavework.config.js": 'module.exports = { tiers: { cheap: "m" } };',
    [name]: 'require("node:fs").writeFileSync("mark.txt", "ran");',
    "mark.txt": "untouched",
    "s.yaml": spec,
  });
  expect(await run("validate s.yaml")).toMatchObject({ code: 0, stderr: "" });
  expect(read("mark.txt")).toBe("untouched");
});

test.each([
  ["wavework.config.mjs", 'await 1;\nthrow new Error("no luck");', "cannot load wavework.config.mjs: no luck"],
  ["wavework.config.cjs", 'throw new Error("no luck");', "cannot load wavework.config.cjs: no luck"],
  ["wavework.config.mjs", "export default {\n  a: ;\n};", "wavework.config.mjs:2: Unexpected token"],
])("a broken %s gives its own error: %s", async (name, text, message) => {
  const { code, stderr } = await project({ [name]: text, "s.yaml": spec }).run("validate s.yaml");
  expect(stderr).toContain(message);
  expect(code).toBe(2);
});

test.each(["wavework.config.js", "wavework.config.yaml"])("an empty %s sets nothing", async (name) => {
  const { run } = project({ [name]: "\n", "s.yaml": { tasks: [{ prompt: "Go." }] } });
  expect(await run("validate s.yaml")).toMatchObject({ code: 0, stderr: "" });
});
