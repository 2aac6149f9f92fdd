import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { badRequest, barrier, isSynthesis, plan, staged, statuses, supervisedTeam } from "../support/answers.ts";
import { project } from "../support/project.ts";

test("a command keeps its output and the end of its errors, and is retried only when it says so", async () => {
  const p = project({
    "spec.yaml": {
      tasks: [
        { id: "a", run: "echo out; echo why >&2; exit 4" },
        { id: "b", run: "test -e f || ! touch f", retries: 1 },
      ],
    },
  });
  expect((await p.json("run spec.yaml")).tasks).toMatchObject({
    a: { status: "failed", output: "out", reason: "exit code 4: why", attempts: 1 },
    b: { status: "done", attempts: 2 },
  });
});

test("a command that only says that a disk is full fails as any other does", async () => {
  const p = project({ "spec.yaml": { tasks: [{ run: "echo 'No space left on device' >&2; exit 1" }] } });
  expect((await p.run("run spec.yaml")).code).toBe(1);
});

test("never reads an input or an answer as a template, or as a command", async () => {
  const hostile = "{previous} {inputs.x} {# `touch pwned` $(touch pwned) \"'";
  const p = await staged(
    {
      inputs: { x: {} },
      tasks: [
        { prompt: '{inputs.x} {"a": 1} \\{previous}' },
        { run: 'printf %s "$V"', env: { V: "{previous}" } },
        { run: ["echo", "{previous}"] },
      ],
    },
    () => hostile,
  );
  expect((await p.run("run spec.yaml -f x=-", { stdin: hostile })).stdout).toBe(`${hostile}\n`);
  expect(p.requests[0].prompt).toBe(`${hostile} {"a": 1} {previous}`);
  expect(existsSync(p.path("pwned"))).toBe(false);
});

test("no part of a secret survives the cut of a command's standard error", async () => {
  const secret = "ghp_A1b2C3d4E5f6G7h8I9j0K1l2M3n4O5p6Q7r8";
  const p = await staged({
    tasks: [{ id: "a", run: 'printf "%s%01965d" "$T" 0 >&2; exit 1', env: { T: { env: "MY_TOKEN" } } }],
  });
  const r = await p.run("run spec.yaml --json", { env: { MY_TOKEN: secret } });
  expect(r.code).toBe(1);
  expect(r.stdout + r.stderr).not.toContain(secret.slice(6));
  expect(p.read(p.journal())).not.toContain(secret.slice(6));
});

test("a written command is not skipped for a failure that was forgiven", async () => {
  const p = await staged(
    {
      ...supervisedTeam,
      tasks: [
        { id: "a", prompt: "FAIL" },
        { id: "log", needs: "a", if: "always()", run: "echo logged" },
        { id: "tests", needs: ["a", "log"], run: "exit 1" },
      ],
    },
    (r) => {
      if (r.format === "plan") return plan(["a2", [], { replaces: ["a"] }]);
      if (r.format === "barrier")
        return barrier(
          r,
          /id="log"/.test(r.prompt) ? { next: "replan" } : /id="a2"/.test(r.prompt) ? { goal_met: true } : {},
        );
      return isSynthesis(r) ? "final" : r.prompt.endsWith("FAIL") ? badRequest : "ok";
    },
  );
  const r = await p.json("run spec.yaml");
  expect(r.status).toBe("failed");
  expect(r.tasks.tests.status).toBe("failed");
  expect(r.tasks.tests.reason).toBe("exit code 1");
});

test("a run whose written tasks a stop skipped is not done", async () => {
  const p = await staged(
    {
      ...supervisedTeam,
      tasks: [
        { id: "a", prompt: "go" },
        { id: "tests", needs: "a", run: "exit 1" },
        { id: "clean", needs: "tests", if: "always()", run: "true" },
      ],
    },
    (r) =>
      r.format === "barrier"
        ? barrier(r, /submission id="a"/.test(r.prompt) ? { next: "stop", goal_met: false } : {})
        : "ok",
  );
  const r = await p.json("run spec.yaml");
  expect(r.status).toBe("failed");
  expect(statuses(r)).toEqual({ a: "done", tests: "skipped", clean: "done" });
});
