import { describe, expect, test } from "vitest";
import { bwrap, executor, team, write } from "../checkouts/support.ts";
import { approvalTask, barrier, isSynthesis, staged, statuses, supervisedTeam } from "../support/answers.ts";

/** The items that start with `bad` fail, unless the file `fixed` exists. */
const items = (list, allow_failure) => ({
  id: "each",
  for_each: list,
  run: 'echo "$ITEM" >> log; case $ITEM in bad*) test -e fixed;; esac; echo "got $ITEM"',
  env: { ITEM: "{item}" },
  allow_failure,
});
const TEN = ["bad1", "bad2", ..."abcdefgh"];

test.each(["waves", "eager"])(
  "under %s, a task's dependants run and the run is done, even with --fail-fast",
  async (schedule) => {
    const p = await staged({
      schedule,
      tasks: [
        { id: "lint", run: "echo 3 problems; exit 1", allow_failure: true },
        { id: "sum", needs: "lint", prompt: "Sum up." },
        { id: "tell", if: "tasks.lint.status == 'failed'", run: "cat", stdin: "{previous}", needs: "lint" },
        { id: "rescue", needs: "lint", if: "failure()", run: "true" },
        { id: "last", run: "echo unverified; exit 1", allow_failure: true },
      ],
    });
    const result = await p.json("run spec.yaml --fail-fast");
    expect(result).toMatchObject({
      code: 0,
      output: { tell: "3 problems", last: "" },
      tasks: { lint: { failure_allowed: true } },
    });
    expect(statuses(result)).toMatchObject({ lint: "failed", sum: "done", rescue: "skipped" });
    expect(p.requests[0].prompt).toContain('<report task="lint" failed="exit code 1">');
    expect((await p.run("runs")).stdout).toContain("done, lint and 1 more failed");
  },
);

test.each([
  [2, 0],
  [1, 1],
  ["20%", 0],
  ["19.9 %", 1],
  [true, 0],
  [false, 1],
])("with 2 of 10 items failing, %s exits %i", async (allowance, code) => {
  const p = await staged({ tasks: [items(TEN, allowance)] });
  const result = await p.json("run spec.yaml");
  expect(result).toMatchObject({ code, tasks: { each: { status: code ? "failed" : "done" } } });
  expect(result.tasks.each.failed_items.map(({ value }) => value)).toEqual(["bad1", "bad2"]);
});

test("--fail-fast stops once the allowance is passed, and no sooner", async () => {
  const p = await staged({ tasks: [items(["bad1", "a", "bad2", "b", "c", "d"], 1)] });
  expect((await p.run("run spec.yaml --fail-fast --concurrency 1")).code).toBe(1);
  expect(p.read("log")).toBe("bad1\na\nbad2\n");
});

test("every view names the failed items", async () => {
  const p = await staged({ tasks: [items(["a", "bad1"], 1)] });
  const said = "1 of 2 items of each failed, and allow_failure let the run go on: bad1";
  expect((await p.run("run spec.yaml")).stderr).toContain(said);
  expect((await p.run("run spec.yaml -q")).stderr).toContain(said);
  expect((await p.run("show")).stdout).toMatch(/each\[1\] \(bad1\): exit code 1/);
  expect((await p.run("runs")).stdout).toContain("done, each[1] failed");
  expect(JSON.parse((await p.run("runs --json")).stdout)[0].allowedFailures).toEqual(["each[1]"]);
  await p.run("report -o report.html");
  expect(p.read("report.html")).toContain(said);
});

test("a later for_each passes over failed items; a resume retries them, and redoes the later task only if one is fixed", async () => {
  const p = await staged(
    { tasks: [items(["a", "bad1", "b"], 1), { for_each: "tasks.each.output", prompt: "{item}" }] },
    ({ prompt }) => prompt,
  );
  expect((await p.json("run spec.yaml")).output).toEqual(["got a", "got b"]);
  await p.run("resume");
  expect([p.read("log").match(/bad1/g).length, p.requests.length]).toEqual([2, 2]);
  p.write({ fixed: "" });
  const { output, tasks } = await p.json("resume");
  expect([output, tasks.each.failure_allowed]).toEqual([["got a", "got bad1", "got b"], undefined]);
  expect(p.requests).toHaveLength(3);
});

test("a task that fails again in the same way, or is not retried while the run is unfinished, costs its dependants nothing", async () => {
  const lint = { id: "lint", run: "echo x >> log; exit 1", allow_failure: true };
  const p = await staged({
    tasks: [lint, { id: "use", needs: "lint", prompt: "p" }, { needs: "use", run: "test -e ready" }],
  });
  await p.run("run spec.yaml");
  p.write({ ready: "" });
  expect([(await p.run("resume")).code, p.read("log")]).toEqual([0, "x\n"]);
  expect([(await p.run("resume")).code, p.read("log"), p.requests.length]).toEqual([0, "x\nx\n", 1]);
});

test("a rejected report is not handed on", async () => {
  const task = { id: "t", prompt: "p", check: { contains: "good" }, retries: 0, allow_failure: true };
  const p = await staged({ tasks: [task], output: "[{tasks.t.output}]" });
  expect(await p.json("run spec.yaml")).toMatchObject({ code: 0, output: "[]" });
});

test("a person's no is never allowed for", async () => {
  const inner = { tasks: [approvalTask()] };
  const guards = [
    { specialist: "spec", with: { path: "inner.yaml" } },
    { chain: [{ run: "true" }, { specialist: "approval" }] },
  ];
  for (const [guard, asker] of [
    [guards[0], "guard/ok"],
    [guards[1], "guard"],
  ]) {
    const p = await staged(
      {
        tasks: [
          { id: "guard", ...guard, allow_failure: true },
          { id: "act", needs: "guard", run: "true" },
        ],
      },
      undefined,
      { "inner.yaml": inner },
    );
    await p.run("run spec.yaml");
    expect(await p.json(`resume --reject ${asker}`)).toMatchObject({ code: 1, tasks: { act: { status: "skipped" } } });
  }
});

test("a supervisor is told, and need not replace the task", async () => {
  const answer = (request) => (request.format === "barrier" ? barrier(request) : "ok");
  const p = await staged({ ...supervisedTeam, tasks: [items(["a", "bad1"], 1)] }, answer);
  expect((await p.run("run spec.yaml")).code).toBe(0);
  expect(p.named("barrier")[0].prompt).toMatch(/<failed_and_allowed_to>\neach: 1 of 2/);
  expect(p.requests.find(isSynthesis).prompt).toContain("bad1");
});

describe.skipIf(!bwrap)("of writers", () => {
  const turns = { good: [write("good.txt", "ok")], bad: [write("bad.txt", "no")] };

  test("the good items land, and a failed one leaves nothing", async () => {
    const task = executor("each", {
      for_each: ["good", "bad"],
      prompt: "Do <{item}>.",
      check: { run: ["grep", "ok", "{item}.txt"] },
      retries: 0,
      allow_failure: "50%",
    });
    const p = await team({ tasks: [task] }, turns);
    expect(await p.json("run spec.yaml")).toMatchObject({ code: 0, changes: { files: ["good.txt"], landed: true } });
    expect(p.has("bad.txt")).toBe(false);
    expect(p.reviews()[0].prompt).not.toContain("bad");
  });

  test("a command that may fail doesn't fail the final check", async () => {
    const tasks = [
      executor("good"),
      { id: "lint", needs: "good", run: "test ! -e bad.txt", allow_failure: true },
      executor("bad", { needs: "lint" }),
    ];
    const p = await team({ tasks }, turns);
    expect((await p.json("run spec.yaml")).notices.join()).toContain("allow_failure lets that pass");
    expect([p.has("bad.txt"), p.attempts("fix")]).toEqual([true, []]);
  });

  test("a nested spec that fails leaves nothing, not even what its first writer merged", async () => {
    const inner = {
      inputs: { name: {} },
      tasks: [executor("w", { prompt: "Do <{inputs.name}>.", check: { file_exists: "{inputs.name}.txt" } })],
      check: [{ file_exists: "{inputs.name}.txt" }, { run: ["grep", "ok", "{inputs.name}.txt"] }],
    };
    const task = {
      id: "each",
      for_each: ["bad", "good"],
      specialist: "spec",
      with: { path: "inner.yaml", inputs: { name: "{item}" } },
      allow_failure: 1,
    };
    const p = await team({ tasks: [task] }, turns, { "inner.yaml": inner });
    expect(await p.json("run spec.yaml --fail-fast")).toMatchObject({ code: 0, changes: { files: ["good.txt"] } });
    expect(p.has("bad.txt")).toBe(false);
  });
});

test.each([
  [{ run: "true", allow_failure: 2 }, "has no items to count"],
  [items(["a"], "some"), '"some" is no number or share'],
  [items(["a"], "120%"), "is no number or share"],
  [items(["a"], 0.1), "write true, 3 or 10%"],
  [approvalTask({ allow_failure: true }), "an approval cannot be allowed to fail"],
  [{ run: "true", "continue-on-error": true }, 'calls this "allow_failure"'],
])("%j is a diagnostic", async (task, message) => {
  const p = await staged({ tasks: [task] });
  expect(await p.run("validate spec.yaml")).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
