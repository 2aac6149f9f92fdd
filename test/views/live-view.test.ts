import { execFileSync } from "node:child_process";
import { describe, expect, onTestFinished, test } from "vitest";
import { latch, modelServer } from "../support/model-server.ts";
import { findProgram } from "../support/programs.ts";
import { cli, project } from "../support/project.ts";

const program = findProgram("tmux");

/** Runs a spec at the bottom of a terminal of its own, which stays open afterwards. */
function terminal(files, env, { width = 100, height = 30 } = {}) {
  const { dir, path, write } = project(files);
  const tmux = (...args) =>
    execFileSync(program, ["-u", "-S", path("tmux.sock"), "-f", "/dev/null", ...args], {
      cwd: dir,
      encoding: "utf8",
      env: { PATH: process.env.PATH, HOME: dir, LANG: "C.UTF-8" },
    });
  const settings = Object.entries(env).map((pair) => pair.join("="));
  const script = 'trap : INT; seq 100; env "$@" run spec.yaml; echo "exit $?"; cat';
  tmux(
    "new-session",
    "-d",
    "-x",
    `${width}`,
    "-y",
    `${height}`,
    "sh",
    "-c",
    script,
    "sh",
    ...settings,
    process.execPath,
    cli,
  );
  onTestFinished(() => void tmux("kill-server"));
  const text = (...flags) =>
    tmux("capture-pane", "-p", "-S", "-", ...flags)
      .replace(/^[\d\n]+/, "")
      .trimEnd();
  const shows = (pattern) => expect.poll(() => text(), { timeout: 20_000 }).toMatch(pattern);
  return { tmux, text, shows, write };
}

const held = async (spec, env = {}, size) => {
  const reply = latch();
  const server = await modelServer(({ prompt }) => (prompt.includes("hold") ? reply.opened : "ok"));
  return { release: reply.open, ...terminal({ "spec.yaml": spec }, { ...server.env, ...env }, size) };
};

const TWO_WAVES = {
  tasks: [
    { id: "quick", prompt: "go", check: [{ contains: "ok" }] },
    { id: "slow", prompt: "hold" },
    { id: "last", needs: ["quick", "slow"], prompt: "go" },
  ],
};

describe.skipIf(!program)("on a terminal", () => {
  test("the waves show each task's state, and give way to the summary", async () => {
    const { text, shows, release, tmux } = await held(TWO_WAVES);
    await shows(/Wave 1 of 2\n.*quick .*15 tok +unknown .*at the barrier\n.*slow .*\nWave 2 of 2\n +· last/);
    expect(text("-e")).toContain("\x1b[36m");
    release("ok");
    await shows(/Run \S+ done[\s\S]*exit 0/);
    expect(text()).not.toContain("Wave 1");
    expect(tmux("display-message", "-p", "#{cursor_flag}")).toBe("1\n");
  });

  test("a task's current tool shows, and no text of a model steers the terminal", async () => {
    const replies = [{ tools: [{ name: "read", input: { path: "a\x1b]2;owned\x07.txt" } }] }, latch().opened];
    const { env } = await modelServer(() => replies.shift());
    const spec = { tasks: [{ id: "look", specialist: "researcher", prompt: "go" }] };
    const { shows, tmux } = terminal({ "spec.yaml": spec }, env);
    await shows(/look .*researcher +read a.*owned/);
    expect(tmux("display-message", "-p", "#{pane_title}")).not.toContain("owned");
  });

  test("many items get a progress bar", async () => {
    const items = [...Array(30).fill("go"), ...Array(10).fill("hold")].map((word, index) => `${word} ${index}`);
    const { shows } = await held({ tasks: [{ id: "each", for_each: items, prompt: "{item}" }] });
    await shows(/each .*━{15}─{5} 30\/40/);
  });

  test("it fits a small window, keeps the working task in sight, and survives a resize", async () => {
    const tasks = Array.from({ length: 40 }, (_, index) => ({
      id: `task-${index}`,
      prompt: index === 33 ? "hold" : "go",
    }));
    const { text, shows, tmux } = await held({ limits: { concurrency: 40 }, tasks }, {}, { width: 100, height: 24 });
    await shows(/✓ task-0 .*agent[\s\S]*task-33[\s\S]*585 tokens/);
    tmux("resize-window", "-x", "50", "-y", "60");
    await shows(/^Running spec \S+\n\nWave 1 of 1 \(12 more not shown\)\n(.*task-\d+.*\n){28}\n.*39\/40 tasks.*$/);

    const small = await held({ limits: { concurrency: 40 }, tasks }, {}, { width: 44, height: 8 });
    await small.shows(/^Running spec \S+\n\nWave 1 of 1 \(37 more not shown\)\n.*\n.*\n.*task-33.*\n\n.*tasks.*$/);
    expect(text().match(/Wave 1/g)).toHaveLength(1);
  });

  test("NO_COLOR keeps the view and drops the colours", async () => {
    const { text, shows } = await held(TWO_WAVES, { NO_COLOR: "1" });
    await shows(/at the barrier/);
    expect(text("-e")).not.toContain("\x1b");
  });

  test("a dumb terminal gets plain lines", async () => {
    const { text, shows, release } = await held(TWO_WAVES, { TERM: "dumb" });
    release("ok");
    await shows(/Wave 1 of 2: quick, slow[\s\S]*exit 0/);
    expect(text("-e")).not.toContain("\x1b");
  });

  test("Ctrl-C takes the view down and says how to resume", async () => {
    const { text, shows, tmux } = await held(TWO_WAVES);
    await shows(/at the barrier/);
    tmux("send-keys", "C-c");
    await shows(/interrupted[\s\S]*wavework resume \S+\n+exit 130/);
    expect(text()).not.toContain("Wave 1");
  });

  test("the view makes way for a question, and comes back", async () => {
    const tasks = [
      { id: "first", run: "until [ -e go ]; do sleep 0.05; done" },
      { id: "gate", needs: "first", specialist: "approval", prompt: "Ship it?" },
      { id: "after", needs: "gate", prompt: "hold" },
    ];
    const { text, shows, tmux, write } = await held({ tasks });
    await shows(/0\/3 tasks/);
    write({ go: "" });
    await shows(/Ship it\?[\s\S]*y\/n/i);
    tmux("send-keys", "y", "Enter");
    await shows(/Ship it\?[\s\S]*gate was approved[\s\S]*✓ gate[\s\S]*2\/3 tasks/);
    expect(text().match(/Wave 1/g)).toHaveLength(1);
  });
});
