import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { approval, call, isReview, staged } from "../support/answers.ts";
import { findProgram } from "../support/programs.ts";
import { cli } from "../support/project.ts";

test.skipIf(!findProgram("bwrap"))(
  "a full disk stops the run with the cause, and it resumes once there is room",
  async () => {
    const p = await staged(
      { limits: { concurrency: 1 }, tasks: [{ for_each: [1, 2, 3, 4, 5, 6], prompt: "{item}" }] },
      ({ prompt }) => prompt.repeat(30_000),
    );
    const script = `head -c 700000 /dev/zero > .wavework/filler
    "$0" "$1" run spec.yaml; echo "exit $?"; rm .wavework/filler; "$0" "$1" resume >/dev/null; echo "exit $?"`;
    const disk = ["--dev-bind", "/", "/", "--size", "819200", "--tmpfs", p.path(".wavework")];
    const { stdout, stderr } = await new Promise((resolve) =>
      execFile(
        "bwrap",
        [...disk, "sh", "-c", script, process.execPath, cli],
        { cwd: p.dir, env: { PATH: process.env.PATH, ...p.env } },
        (_, stdout, stderr) => resolve({ stdout, stderr }),
      ),
    );
    expect(stdout).toBe("exit 3\nexit 0\n");
    expect(stderr).toMatch(/journal could not be written \(ENOSPC/);
    expect(p.requests.length).toBeLessThanOrEqual(7);
  },
);

const fill = "head -c 3000000 /dev/zero > big";
test.skipIf(!findProgram("bwrap")).each([
  ["a write", { specialist: "executor" }, call("write", { path: "big", content: "x".repeat(1_500_000) })],
  ["a shell command", { specialist: "executor" }, call("shell", { command: fill })],
  ["a save", { save: "big" }, "x".repeat(1_500_000)],
  ["a check", { check: { run: fill } }, "fine"],
])("a disk that is too full for %s stops the run, and the model is not called again", async (_, task, reply) => {
  const p = await staged({ tasks: [{ prompt: "Go.", ...task }] }, () => reply, { "disk/.keep": "", "runs/.keep": "" });
  // The journal is on another disk, so that only the workspace and its checkouts are full.
  const disk = ["--dev-bind", "/", "/", "--size", "1048576", "--tmpfs", p.path("disk")];
  const runs = ["--bind", p.path("runs"), p.path("disk/work/.wavework")];
  const args = [process.execPath, cli, "run", "spec.yaml", "--workspace", "disk/work", "--no-sandbox"];
  const { code, stderr } = await new Promise((resolve) =>
    execFile(
      "bwrap",
      [...disk, ...runs, ...args],
      { cwd: p.dir, env: { PATH: process.env.PATH, XDG_CACHE_HOME: p.path("disk/cache"), ...p.env } },
      (error, _, stderr) => resolve({ code: error?.code, stderr }),
    ),
  );
  expect(stderr).toMatch(/disk is full.*Free some space, then resume/);
  expect(code).toBe(3);
  expect(p.requests).toHaveLength(1);
});

test.skipIf(!findProgram("bwrap"))(
  "a disk that is too full for a landing gets none of it, until there is room",
  async () => {
    const turns = [
      call("write", { path: "small", content: "x" }),
      call("shell", { command: "head -c 300000 /dev/urandom > big" }),
      "Done.",
    ];
    const answer = (request) => (isReview(request) ? approval : turns[request.results.length]);
    const p = await staged({ tasks: [{ specialist: "executor", prompt: "Go." }] }, answer, { "work/.keep": "" });
    const script = `echo filler > work/.gitignore; head -c 1600000 /dev/zero > work/filler
    "$0" "$1" run spec.yaml --workspace work --no-sandbox >/dev/null; echo "exit $?"; ls work
    rm work/filler; "$0" "$1" resume --workspace work >/dev/null; echo "exit $?"; ls work`;
    const disk = ["--dev-bind", "/", "/", "--size", "2097152", "--tmpfs", p.path("work")];
    const options = { cwd: p.dir, env: { PATH: process.env.PATH, ...p.env } };
    const { stdout } = await promisify(execFile)(
      "bwrap",
      [...disk, "sh", "-c", script, process.execPath, cli],
      options,
    );
    expect(stdout).toBe("exit 3\nfiller\nexit 0\nbig\nsmall\n");
  },
);
