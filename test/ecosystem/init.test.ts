import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { project } from "../support/project.ts";

test.each([
  ["init", "# Why the sea rises and falls"],
  ["init goal", "Ride it home"],
])("`%s` writes a spec that runs by the command that it prints", async (command, output) => {
  const folder = project();
  const { stdout } = await folder.run(command);
  const result = await folder.run(/wavework (run .*--replies.*)/.exec(stdout)[1]);
  expect(result).toMatchObject({ code: 0, stdout: expect.stringContaining(output) });
  expect((await folder.run(/wavework (report)/.exec(stdout)[1])).stdout).toContain("report.html");
  const schema = /^# yaml-language-server: \$schema=(.*)/.exec(folder.read("spec.yaml"))[1];
  expect(JSON.parse(folder.read(schema))).toEqual(JSON.parse((await folder.run("schema")).stdout));
});

test("init never overwrites, and writes nothing if it cannot write all", async () => {
  const folder = project({ "spec.replies.yaml": "mine" });
  expect(await folder.run("init")).toMatchObject({ code: 2, stderr: expect.stringContaining("spec.replies.yaml") });
  expect(readdirSync(folder.dir)).toEqual(["spec.replies.yaml"]);
  expect(folder.read("spec.replies.yaml")).toBe("mine");
  expect((await folder.run(["init", "--workspace", "new folder"])).stdout).toContain("cd 'new folder'");
});

test.each([
  ["init ../templates", "goal, plugin, tasks"],
  ["init --workspace file", "cannot write"],
])("`%s` is refused", async (command, message) => {
  expect(await project({ file: "" }).run(command)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
