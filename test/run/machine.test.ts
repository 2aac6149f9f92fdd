import { execFile, execFileSync } from "node:child_process";
import { expect, onTestFinished, test } from "vitest";
import { staged } from "../support/answers.ts";
import { findProgram } from "../support/programs.ts";
import { cli, project } from "../support/project.ts";

test.skipIf(!findProgram("bwrap"))(
  "a full disk stops the run with the cause, and it resumes once there is room",
  async () => {
    const p = await staged(
      { limits: { concurrency: 1 }, tasks: [{ for_each: [1, 2, 3, 4, 5, 6], prompt: "{item}" }] },
      () => "x".repeat(20_000),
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

test.skipIf(!findProgram("tmux")).each([
  ["y", "exit 0"],
  ["n", "exit 1"],
  ["C-c", "exit 130"],
])("at a terminal, an approval takes %s", async (key, exit) => {
  const p = project({ "spec.yaml": { tasks: [{ id: "go", specialist: "approval", prompt: "Launch the boat?" }] } });
  const tmux = (...args) => execFileSync("tmux", ["-S", p.path("socket"), ...args], { cwd: p.dir, encoding: "utf8" });
  tmux(
    "new-session",
    "-d",
    "-x",
    "100",
    "-y",
    "40",
    `"${process.execPath}" "${cli}" run spec.yaml; echo "exit $?"; read line`,
  );
  onTestFinished(() => void tmux("kill-server"));
  const screen = () => expect.poll(() => tmux("capture-pane", "-p"), { timeout: 20_000 });
  await screen().toMatch(/Launch the boat\?[\s\S]*Approve go\? \[y\/n\]/);
  tmux("send-keys", key, ...(key.length === 1 ? ["Enter"] : []));
  await screen().toContain(exit);
});
