import { execFileSync } from "node:child_process";
import { describe, expect, onTestFinished, test } from "vitest";
import { approvalTask, isReview, objection, staged, statuses } from "../support/answers.ts";
import { findProgram } from "../support/programs.ts";
import { cli, project } from "../support/project.ts";
import { storedSample } from "../support/samples.ts";

describe("approval", () => {
  const spec = {
    tasks: [
      { id: "draft", run: "echo v1" },
      { id: "ok", specialist: "approval", prompt: "Ship {previous}?" },
      { id: "ship", needs: "ok", run: "echo shipped" },
    ],
  };

  test("stops the run until an answer comes from another process", async () => {
    const p = project({ "spec.yaml": spec });
    const stopped = await p.json("run spec.yaml");
    expect(stopped.code).toBe(3);
    expect(stopped.status).toBe("stopped");
    expect(statuses(stopped)).toEqual({ draft: "done", ok: "pending", ship: "pending" });
    expect(stopped.stderr).toMatch(/Ship v1\?[\s\S]*--approve ok/);
    expect((await p.run("resume")).code).toBe(3);
    expect(await p.run("resume --approve ship")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("waiting: ok"),
    });
    expect(await p.run("resume --approve ok")).toMatchObject({ code: 0, stdout: "shipped\n" });
  });

  const [draft, ok] = spec.tasks;
  const notes = { id: "notes", run: "echo v2" };
  test.each([
    ["the work before it", { tasks: [draft, ok] }, "v1"],
    [
      "each task that it needs",
      { tasks: [draft, notes, approvalTask({ needs: ["draft", "notes"] })] },
      { draft: "v1", notes: "v2" },
    ],
    [
      "the work before two of them",
      { tasks: [draft, ok, approvalTask({ id: "again", needs: "ok", if: "false" })] },
      "v1",
    ],
    ["its own output, if there is no work", { tasks: [approvalTask()] }, "approved"],
    ["its own output, if `output` names it", { tasks: [draft, ok], output: "{tasks.ok.output}" }, "approved"],
  ])("as the last task, makes the result %s", async (_, given, output) => {
    const p = project({ "spec.yaml": given });
    expect((await p.run("run spec.yaml")).code).toBe(3);
    expect(await p.json("resume --approve ok")).toMatchObject({ code: 0, output });
  });

  const chained = { id: "ok", chain: [{ run: "echo v1" }, { specialist: "approval" }] };
  const chainedItems = {
    ...chained,
    for_each: ["a", "b"],
    chain: chained.chain.with(0, { run: "cat", stdin: "{item}" }),
  };
  test.each([
    ["the step before it", { tasks: [chained] }, "v1"],
    ["each item's work", { tasks: [chainedItems] }, ["a", "b"]],
    ["its own output, if `output` names the task", { tasks: [chained], output: "{tasks.ok.output}" }, "approved"],
  ])("as a chain's last step, makes the result %s", async (_, given, output) => {
    const p = project({ "spec.yaml": given });
    expect((await p.run("run spec.yaml")).code).toBe(3);
    expect(await p.json("resume --approve ok")).toMatchObject({ code: 0, output });
  });

  test("as a chain's last step, keeps a review from rewriting what was approved", async () => {
    const tasks = [{ ...chained, chain: chained.chain.with(0, { prompt: "Draft it." }) }];
    const p = await staged({ review: "always", tasks }, (request) =>
      isReview(request) ? objection("too short") : "v1",
    );
    await p.run("run spec.yaml");
    expect((await p.json("resume --approve ok")).reason).toContain("too short");
    expect(p.requests.slice(1).map(({ prompt }) => /<result>\n(.*)/.exec(prompt)?.[1])).toEqual(["v1"]);
  });

  test("as the last task, is the result if its type has something to report", async () => {
    const plugin = `export default { name: "p", apiVersion: 1, subagents: { deploy: {
      description: "d", model: false, waits: true, uses: ["person"],
      run: async (_, { suspend }) => ({ output: (await suspend("Go?")).approved ? "deployed" : "kept" }),
    } } };`;
    const tasks = [draft, { id: "ok", needs: "draft", specialist: "deploy" }];
    const p = project({ "spec.yaml": { plugins: ["./p.mjs"], tasks }, "p.mjs": plugin });
    await p.run("run spec.yaml");
    expect(await p.run("resume --approve ok")).toMatchObject({ code: 0, stdout: "deployed\n" });
  });

  test("as the last task of a stored run of format 1, is still the result", async () => {
    const p = await storedSample("format-1/long-number");
    p.write({ "spec.yaml": p.read("spec.yaml").replace(/ {2}- id: last.*/s, "") });
    expect(await p.run("resume --approve go")).toMatchObject({ code: 0, stdout: "approved\n" });
  });

  test("as the last task, keeps a review from rewriting what was approved", async () => {
    const p = await staged({ review: "always", tasks: [draft, ok] }, (request) =>
      isReview(request) ? objection("too short") : "rewritten",
    );
    await p.run("run spec.yaml");
    expect((await p.json("resume --approve ok")).reason).toContain("too short");
    expect(p.requests.map(({ prompt }) => /<result>\n(.*)/.exec(prompt)?.[1])).toEqual(["v1"]);
  });

  test("fails the run when rejected, and never carries an answer over to a changed question", async () => {
    const p = project({ "spec.yaml": spec });
    await p.run("run spec.yaml");
    expect(statuses(await p.json("resume --reject ok"))).toEqual({ draft: "done", ok: "failed", ship: "skipped" });
    expect(await p.run("resume")).toMatchObject({ code: 3, stderr: expect.not.stringContaining("retry") });
    p.write({ "spec.yaml": { tasks: spec.tasks.with(0, { id: "draft", run: "echo v2" }) } });
    expect(await p.run("resume --approve ok")).toMatchObject({ code: 3, stderr: expect.stringContaining("Ship v2?") });
  });

  test("holds a wave's barrier until each of its members has an answer", async () => {
    const p = project({
      "spec.yaml": {
        tasks: [...["x", "y"].map((id) => ({ id, specialist: "approval" })), { id: "z", needs: "x", run: "true" }],
      },
    });
    await p.run("run spec.yaml");
    expect(statuses(await p.json("resume --approve x"))).toEqual({ x: "done", y: "pending", z: "pending" });
    expect((await p.run("resume --approve y")).code).toBe(0);
  });
});

test("an approval after a failure can be given", async () => {
  const p = await staged({
    tasks: [{ id: "tests", run: "exit 1" }, approvalTask({ needs: "tests", if: "failure()" })],
  });
  expect((await p.json("run spec.yaml")).code).toBe(3);
  expect((await p.json("resume --approve ok")).tasks.ok.status).toBe("done");
});

test("a rejection stands when another approval is answered", async () => {
  const p = await staged({
    tasks: [approvalTask({ id: "a" }), approvalTask({ id: "b" }), { id: "c", needs: "b", run: "echo c" }],
  });
  await p.json("run spec.yaml");
  await p.json("resume --reject a");
  expect(statuses(await p.json("resume --approve b"))).toEqual({ a: "failed", b: "done", c: "done" });
});

test("a writing plugin can run a spec that has an approval", async () => {
  const p = await staged(
    { plugins: ["./p.mjs"], tasks: [{ id: "t", specialist: "runner", prompt: "go" }] },
    undefined,
    {
      "p.mjs": `export default { name: "p", apiVersion: 1, subagents: { runner: { description: "d", writes: true, run: (_, { runSpec }) => runSpec("child.yaml") } } };`,
      "child.yaml": { tasks: [{ id: "ok", specialist: "approval", prompt: "ok?" }] },
    },
  );
  const r = await p.run("run spec.yaml --json");
  expect(r.code).toBe(3);
});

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
