import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import {
  annotationLine,
  breakCommands,
  fenceCommands,
  hasWorkflowCommand,
} from "../../packages/core/src/cli/workflow-commands.ts";
import { modelServer } from "../support/model-server.ts";
import { cli, project } from "../support/project.ts";
import { commandsIn } from "../support/runner-log.ts";
import { HOSTILE } from "./hostile.ts";

const pieces = [..."\r\n\t\v\f \u0085\u00a0\u2028\u3000\ufeff:#[]%,=x", "::", "##[", "error", "::error::", "##[error]"];
const text = fc.array(fc.constantFrom(...pieces), { maxLength: 14 }).map((parts) => parts.join(""));
const runs = { seed: 1, numRuns: 3000 };

test("the model of the runner obeys each form of command", () => {
  expect(
    commandsIn(HOSTILE)
      .map(({ name }) => name)
      .join(" "),
  ).toBe("error add-mask warning notice error stop-commands");
});

test("no text is a command once it is broken up or fenced, or if it is said to hold none", () => {
  fc.assert(
    fc.property(text, (each) => {
      expect(commandsIn(breakCommands(each))).toEqual([]);
      expect(commandsIn(hasWorkflowCommand(each) ? fenceCommands(`${each}\n`) : each)).toEqual([]);
    }),
    runs,
  );
});

test("an annotation is one command, whatever its message and file hold", () => {
  const visible = text.map((each) => each.replaceAll("\ufeff", ""));
  fc.assert(
    fc.property(visible, visible, (message, file) => {
      const line = annotationLine({ level: "warning", message, at: { file, line: 1, col: 2, endColumn: 3 } });
      expect(commandsIn(line)).toMatchObject([{ name: "warning", data: message, file, line: "1" }]);
    }),
    runs,
  );
});

test("on a runner, no command of the CLI lets a model or a program command it", async () => {
  const server = await modelServer(({ prompt }) =>
    prompt === "bad" ? { status: 400, error: { message: HOSTILE } } : HOSTILE,
  );
  const tasks = [
    { id: "say", prompt: "say" },
    { id: "bad", prompt: "bad" },
    { id: "shout", run: "tee /dev/stderr; exit 1", stdin: HOSTILE },
  ];
  const { run } = project(
    { "spec.yaml": { tasks, output: "{tasks.say.output}" } },
    { ...server.env, GITHUB_ACTIONS: "true" },
  );
  for (const args of [
    "run spec.yaml",
    "resume --quiet",
    "show",
    "show --json",
    "show latest say",
    "show latest shout",
  ]) {
    const { stdout, stderr } = await run(args);
    expect(stdout + stderr, args).toContain("forged");
    expect([...commandsIn(stdout), ...commandsIn(stderr)], args).toEqual([]);
  }
  expect(JSON.parse((await run("show --json")).stdout).output).toBe(HOSTILE);
});

test("a result that is sent to a file has no fence", () => {
  const { dir, read } = project({ "spec.yaml": { tasks: [{ run: ["cat"], stdin: HOSTILE }] } });
  const env = { PATH: process.env.PATH, GITHUB_ACTIONS: "true" };
  execFileSync("sh", ["-c", '"$0" "$1" run spec.yaml -q >out.txt', process.execPath, cli], { cwd: dir, env });
  expect(read("out.txt")).toBe(`${HOSTILE}\n`);
});
