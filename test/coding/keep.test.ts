import { describe, expect, test } from "vitest";
import { bwrap, edit, executor, team, write } from "../checkouts/support.ts";
import { approval, badRequest, call, isReview, outOfQuota, staged } from "../support/answers.ts";
import { latch } from "../support/model-server.ts";

const tries = (keep, list, more = {}) => ({
  id: "try",
  for_each: list,
  keep,
  prompt: "{item}",
  check: { contains: "good" },
  retries: 0,
  ...more,
});
const echo = ({ prompt }) => prompt;
const judgeFor = (best) => (request) =>
  request.format === "choice" ? { json: { reason: "it is neat", best } } : request.prompt;

test.each(["waves", "eager"])(
  "under %s, first keeps the earliest in the list, not the first to finish",
  async (schedule) => {
    const last = latch();
    const p = await staged(
      {
        schedule,
        tasks: [
          tries("first", ["bad", "good 1", "good 2"], { save: "kept.txt" }),
          { id: "use", prompt: "Use {previous}" },
        ],
      },
      async ({ prompt }) => {
        if (prompt === "good 1") await last.opened;
        if (prompt === "good 2") setTimeout(last.open, 100);
        return prompt;
      },
    );
    const result = await p.json("run spec.yaml --fail-fast");
    expect(result).toMatchObject({ code: 0, output: "Use good 1", tasks: { try: { status: "done", kept_item: 1 } } });
    expect([result.tasks.try.failed_items, p.read("kept.txt")]).toEqual([undefined, "good 1"]);
  },
);

test("first begins nothing more once an item is verified, not even on a resume", async () => {
  const p = await staged(
    { tasks: [tries("first", ["bad", ...Array.from({ length: 20 }, (_, n) => `good ${n}`)])] },
    echo,
  );
  expect((await p.json("run spec.yaml --concurrency 1")).output).toBe("good 0");
  const calls = p.requests.length;
  expect(calls).toBeLessThanOrEqual(4);
  expect([(await p.json("resume --concurrency 8")).output, p.requests.length]).toEqual(["good 0", calls]);
});

test("first doesn't wait for a later item that is under way", async () => {
  const later = latch();
  const p = await staged({ tasks: [tries("first", ["good 1", "never"])] }, async ({ prompt }) => {
    if (prompt === "never") return void later.open();
    await later.opened;
    return prompt;
  });
  expect((await p.json("run spec.yaml")).output).toBe("good 1");
});

test("first waits for an earlier item that was halted", async () => {
  let isOut = true;
  const later = latch();
  const p = await staged({ tasks: [tries("first", ["good 1", "good 2"])] }, async ({ prompt }) => {
    if (prompt === "good 2") setTimeout(later.open, 200);
    else await later.opened;
    return prompt === "good 1" && isOut ? outOfQuota : prompt;
  });
  expect((await p.run("run spec.yaml")).code).toBe(3);
  isOut = false;
  expect((await p.json("resume")).output).toBe("good 1");
});

test("best has the judge choose among the verified, once", async () => {
  const p = await staged({ tasks: [tries("best", ["good 1", "bad", "good 2"])] }, judgeFor("try[2]"));
  expect(await p.json("run spec.yaml")).toMatchObject({
    code: 0,
    output: "good 2",
    stderr: expect.stringContaining("try[2] is chosen: it is neat"),
  });
  expect(p.named("choice")[0].prompt.match(/<candidate id="[^"]+"/g)).toEqual([
    '<candidate id="try[0]"',
    '<candidate id="try[2]"',
  ]);
  expect([(await p.json("resume")).output, p.requests.length]).toEqual(["good 2", 4]);
});

test("best calls no judge for a lone candidate, and fails with none", async () => {
  const one = await staged({ tasks: [tries("best", ["bad", "good"])] }, echo);
  expect([(await one.json("run spec.yaml")).output, one.requests.length]).toEqual(["good", 2]);
  const none = await staged({ tasks: [tries("best", ["bad", "worse"])] }, echo);
  expect(await none.json("run spec.yaml")).toMatchObject({
    code: 1,
    reason: expect.stringContaining("2 of 2 items failed"),
  });
});

test.each([
  ["names an item that failed", { json: { reason: "r", best: "try[1]" } }],
  ["cannot be reached", badRequest],
])("a judge that %s fails the task, and a resume pays only for the judge", async (_, fault) => {
  let answer = fault;
  const p = await staged({ tasks: [tries("best", ["good 1", "bad", "good 2"])] }, (request) =>
    request.format === "choice" ? answer : request.prompt,
  );
  expect(await p.json("run spec.yaml")).toMatchObject({
    code: 1,
    reason: expect.stringContaining("3 of 3 items failed"),
  });
  answer = { json: { reason: "r", best: "try[0]" } };
  expect((await p.json("resume")).output).toBe("good 1");
  expect(p.requests.filter(({ prompt }) => /^good/.test(prompt))).toHaveLength(2);
});

describe.skipIf(!bwrap)("of writers", () => {
  const approaches = (keep, list) =>
    executor("try", { for_each: list, keep, prompt: "Do <{item}>.", check: { run: "! grep bad a.txt" }, retries: 0 });
  const change = (word) => [edit("a.txt", "one", word), write(`${word}.txt`, word)];
  const turns = { bad: change("bad"), loop: change("loop"), map: change("map") };
  const FILES = { "a.txt": "one\n" };

  test("only the chosen one's changes are merged, checked and reviewed; the judge sees each diff", async () => {
    const p = await staged(
      { tasks: [approaches("best", ["bad", "loop", "map"])] },
      (request) => {
        if (request.format === "choice") return { json: { reason: "r", best: "try[2]" } };
        return isReview(request)
          ? approval
          : (turns[/<(\w+)>/.exec(request.prompt)[1]][request.results.length] ?? "Done.");
      },
      FILES,
    );
    expect(await p.json("run spec.yaml")).toMatchObject({ code: 0, changes: { files: ["a.txt", "map.txt"] } });
    expect(p.named("choice")[0].prompt).toMatch(/\+loop.*\+map/s);
    expect(p.requests.find(isReview).prompt).not.toContain("loop");
    expect((await p.run("show latest try[1] --diff")).stdout).toContain("+loop");
  });

  test("a choice that changes on a resume takes the earlier one's changes out", async () => {
    const spec = (check) => ({
      tasks: [
        { ...approaches("first", ["loop", "map"]), check },
        { id: "go", needs: "try", specialist: "approval" },
      ],
    });
    const p = await team(spec({ run: "true" }), turns, FILES);
    expect((await p.json("run spec.yaml")).changes.files).toEqual(["a.txt", "loop.txt"]);
    p.write({ "spec.yaml": spec({ run: "test ! -e loop.txt || test -e map.txt" }) });
    expect((await p.json("resume")).changes.files).toEqual(["a.txt", "map.txt"]);
  });

  test("another is chosen if the kept one fails on a conflict", async () => {
    const loop = ({ text }) =>
      text.includes("conflict") ? Array(9).fill(call("give_up", { reason: "no" })) : turns.loop;
    const tasks = [executor("first"), approaches("first", ["loop", "apart"])];
    const p = await team(
      { tasks, limits: { retries: 1 } },
      { first: change("first"), loop, apart: [write("apart.txt", "")] },
      FILES,
    );
    expect(await p.json("run spec.yaml")).toMatchObject({
      code: 0,
      changes: { files: ["a.txt", "apart.txt", "first.txt"] },
    });
  });

  test("a sibling's review merges no candidate", async () => {
    const tasks = [
      executor("first"),
      approaches("first", ["loop", "map"]),
      { id: "go", needs: "first", specialist: "approval" },
    ];
    const p = await team({ schedule: "eager", tasks }, { ...turns, first: [write("first.txt", "1")] }, FILES);
    await p.run("run spec.yaml");
    expect((await p.json("resume --approve go")).changes.files).toEqual(["a.txt", "first.txt", "loop.txt"]);
  });

  test("that would be merged before the choice is refused", async () => {
    const task = {
      id: "try",
      for_each: [1, 2],
      keep: "first",
      chain: [
        { specialist: "executor", prompt: "x" },
        { run: "true", sandbox: false },
      ],
    };
    const p = await team({ tasks: [task] });
    for (const command of ["validate", "plan", "run"]) {
      expect(await p.run(`${command} spec.yaml`)).toMatchObject({
        code: 2,
        stderr: expect.stringContaining("would merge every item's"),
      });
    }
  });

  test("a plugin cannot have a candidate reviewed and landed", async () => {
    const plugin = `export default { name: "p", apiVersion: 1, subagents: { eager: { description: "d", model: false, tools: ["write"],
      async run(_, { workspace, exec, task }) { await workspace.write(task.id, "x"); await exec("true", { sandbox: false }); return { output: "good" }; } } } };`;
    const p = await team(
      { plugins: ["./p.mjs"], tasks: [tries("first", [1, 2], { specialist: "eager" })] },
      {},
      { "p.mjs": plugin },
    );
    expect(await p.json("run spec.yaml")).toMatchObject({ code: 1, changes: { files: [] } });
  });
});

test.each([
  [{ prompt: "p", for_each: [1, 2], keep: "best" }, "nothing verifies these"],
  [{ prompt: "p", keep: "first", check: { contains: "a" } }, 'goes only with "for_each"'],
  [tries("first", [1, 2], { allow_failure: 1 }), "don't count"],
])("%j is a diagnostic", async (task, message) => {
  const p = await staged({ tasks: [task] });
  expect(await p.run("validate spec.yaml")).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
