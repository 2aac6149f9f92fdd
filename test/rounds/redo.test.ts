import { readdirSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { bwrap, edit, executor, shell, write } from "../checkouts/support.ts";
import {
  approval,
  approvalTask,
  badRequest,
  barrier,
  call,
  isReview,
  isSynthesis,
  objection,
  staged,
  statuses,
  supervisedTeam,
  verdicts,
} from "../support/answers.ts";
import { git } from "../support/workspace.ts";
import { builders, demand, numbered, toldIn } from "./support.ts";

const draft = { id: "draft", prompt: "draft" };
const drafts = (p) => p.requests.filter(({ brief }) => brief === "draft");

describe.each(["waves", "eager"])("under %s", (schedule) => {
  const looping = (tasks, answer = numbered, more = {}) => staged({ schedule, tasks, ...more }, answer);

  test("the reason goes to the task, and all that depends on it runs again, and nothing else", async () => {
    const p = await looping([
      { id: "apart", prompt: "apart" },
      draft,
      { id: "side", needs: "draft", prompt: "side" },
      demand("test", "draft", "3", { needs: "side" }),
      { id: "after", needs: "test", prompt: "after" },
      { id: "rescue", needs: "test", if: "failure()", run: "true" },
    ]);
    const result = await p.json("run spec.yaml --fail-fast");
    expect(result).toMatchObject({
      code: 0,
      tasks: { draft: { output: "draft 3", round: 3 }, side: { attempts: 3, output: "side 1" } },
    });
    expect(result.tasks).toMatchObject({
      apart: { attempts: 1 },
      after: { attempts: 1 },
      rescue: { status: "skipped" },
    });
    expect(toldIn(drafts(p).at(-1))).toEqual(
      [2, 3].map((round) =>
        expect.stringMatching(
          new RegExp(`round ${round}:\n<objection from="test">\n.grep.*exit code 1.*no 3 yet`, "s"),
        ),
      ),
    );
    expect(result.stderr).not.toContain("✗");
    const calls = p.requests.length;
    expect([(await p.run("resume")).code, p.requests.length]).toEqual([0, calls]);
  });

  test("several tasks that object make one round, with all their reasons", async () => {
    const p = await looping([
      draft,
      demand("a", "draft", "2"),
      { ...demand("b", "draft", "2"), run: "sleep 0.3; grep 2" },
    ]);
    expect((await p.json("run spec.yaml")).rounds).toMatchObject([
      { task: "draft", round: 2, reasons: [{ from: "a" }, { from: "b" }] },
    ]);
    expect(toldIn(drafts(p)[1])[0]).toMatch(/from="a".*from="b"/s);
  });

  test.each([
    [{ retries: 3 }, {}, 4, "sent back 3 times, the most that retries allows"],
    [{}, {}, 3, "the most that limits.fixes allows"],
    [{}, { limits: { fixes: 1 } }, 2, "sent back once"],
    [{ retries: 0 }, {}, 1, "exit code 1"],
  ])("%j and %j bound the rounds, and a resume gives as many again", async (keys, more, tries, reason) => {
    const p = await looping([draft, demand("test", "draft", "never", keys)], numbered, more);
    expect(await p.json("run spec.yaml")).toMatchObject({
      code: 1,
      tasks: { test: { reason: expect.stringContaining(reason), attempts: tries } },
    });
    await p.run("resume");
    expect(drafts(p)).toHaveLength(2 * tries - 1);
  });

  test("a round that changes nothing ends the loop, and what lies between is not paid for again", async () => {
    const p = await looping(
      [
        draft,
        { id: "mid", needs: "draft", prompt: "mid" },
        demand("test", "draft", "never", { needs: "mid", retries: 4 }),
      ],
      () => "same",
    );
    expect(await p.json("run spec.yaml")).toMatchObject({
      code: 1,
      reason: expect.stringContaining("draft, which changed nothing"),
      tasks: { test: { attempts: 1 } },
    });
    expect(p.requests).toHaveLength(3);
  });

  test("an inner loop's end doesn't stop the outer one, and it has its rounds again each time", async () => {
    const p = await looping([
      draft,
      demand("inner", "draft", "'[24]'", { retries: 1 }),
      demand("outer", "draft", "4", { needs: "inner" }),
    ]);
    const { code, rounds } = await p.json("run spec.yaml");
    expect([code, ...rounds.map(({ reasons }) => reasons[0].from)]).toEqual([0, "inner", "outer", "inner"]);
  });

  test("two loops that undo each other come to an end", async () => {
    const p = await looping([draft, demand("odd", "draft", "'[13579]'"), demand("even", "draft", "'[2468]'")]);
    expect([(await p.run("run spec.yaml")).code, drafts(p).length]).toEqual([1, 5]);
  });

  test("an item sends back only the item that it is about", async () => {
    const each = { id: "each", for_each: ["a", "b", "c"], prompt: "{item}" };
    const test = {
      id: "test",
      for_each: "tasks.each.output",
      run: "tee -a log | grep -v 'b 1'",
      stdin: "{item}\n",
      redo: "each",
    };
    const p = await looping([each, test]);
    expect((await p.json("run spec.yaml")).output).toEqual(["a 1", "b 2", "c 1"]);
    expect([p.requests.length, p.read("log").trim().split("\n").length]).toEqual([4, 4]);
  });

  test("a task that is about a whole list sends back every item, or the one that was kept", async () => {
    const each = { id: "each", for_each: ["a", "b"], prompt: "{item}" };
    const all = await looping([each, demand("test", "each", "2")]);
    expect((await all.json("run spec.yaml")).tasks.each.output).toEqual(["a 2", "b 2"]);
    const kept = await looping([
      { ...each, keep: "first", check: { contains: "b" }, retries: 0 },
      demand("test", "each", "2"),
    ]);
    expect([(await kept.json("run spec.yaml")).output, kept.requests.length]).toEqual(["b 2", 3]);
  });
});

test("under eager, nothing starts on work that is about to be sent back", async () => {
  const after = (needs, id) => ({ id, needs, prompt: id });
  const tasks = [
    draft,
    demand("test", "draft", "2"),
    after("draft", "slow"),
    after("draft", "slower"),
    after("slow", "next"),
  ];
  const endOf = (id) =>
    vi.waitUntil(() => p.events().some(({ type, task }) => type === "attempt_ended" && task === id), 30_000);
  const p = await staged({ schedule: "eager", tasks }, async (request) => {
    if (request.brief.endsWith("slow")) await endOf("test");
    if (request.brief.endsWith("slower")) await endOf("slow");
    return numbered(request);
  });
  expect(await p.json("run spec.yaml")).toMatchObject({
    code: 0,
    tasks: { slow: { attempts: 2 }, next: { attempts: 1 } },
  });
});

test("a chain's last model step is told, and the steps after it run again", async () => {
  const chain = [{ prompt: "first" }, { prompt: "second {previous}" }, { run: "tr a-z A-Z", stdin: "{previous}" }];
  const p = await staged({ tasks: [{ id: "draft", chain }, demand("test", "draft", "2")] }, numbered);
  expect([(await p.json("run spec.yaml")).output, p.requests.length]).toEqual(["SECOND 2", 3]);
});

test("a reviewer that doesn't approve sends its findings back, and reads the new work afresh", async () => {
  const critic = { id: "critic", needs: "draft", specialist: "reviewer", prompt: "Judge it.", redo: "draft" };
  const p = await staged({ tasks: [draft, critic] }, (request) =>
    !isReview(request) ? numbered(request) : request.brief.includes("draft 2") ? approval : objection("too dull"),
  );
  expect((await p.json("run spec.yaml")).output).toEqual(approval.json);
  expect(toldIn(drafts(p)[1])[0]).toContain("- too dull");
  expect(p.requests.at(-1).text).not.toContain("dull");
});

test.each([
  ["a check", { check: { contains: "fine" } }],
  ["its criteria", { done_when: "It is fine." }],
])("a task that fails %s sends back its report too, and is not retried by itself", async (_, verified) => {
  const p = await staged(
    { tasks: [draft, { id: "check", prompt: "check {previous}", redo: "draft", ...verified }] },
    (request) => {
      if (request.format) return { json: { verdicts: verdicts(request, () => request.brief.includes("\nfine")) } };
      return request.brief === "draft" ? numbered(request) : request.brief.endsWith("2") ? "fine" : "the date is wrong";
    },
  );
  expect((await p.json("run spec.yaml")).tasks.check).toMatchObject({ status: "done", attempts: 2 });
  expect(toldIn(drafts(p)[1])[0]).toContain("the date is wrong");
});

test.each([
  ["a provider's fault", { specialist: "reviewer" }, badRequest],
  ["an unreadable verdict", { specialist: "reviewer" }, "no JSON"],
  ["a judge that cannot be read", { done_when: "good" }, "no JSON"],
  ["giving up", { specialist: "reviewer" }, call("give_up", { reason: "no" })],
  [
    "a provider's fault in a nested spec",
    { specialist: "spec", prompt: undefined, with: { path: "inner.yaml" } },
    badRequest,
  ],
])("%s sends nothing back", async (_, keys, fault) => {
  const critic = { id: "critic", needs: "draft", prompt: "Judge it.", redo: "draft", ...keys };
  const p = await staged({ tasks: [draft, critic] }, ({ brief }) => (brief === "draft" ? "text" : fault), {
    "inner.yaml": { tasks: [{ prompt: "p" }] },
  });
  expect([(await p.run("run spec.yaml")).code, drafts(p).length]).toEqual([1, 1]);
});

test("a command that never ends sends work back", async () => {
  const p = await staged(
    { tasks: [draft, { ...demand("test", "draft", "2"), run: "grep 2 || sleep 60", timeout: 1 }] },
    numbered,
  );
  expect((await p.json("run spec.yaml")).rounds).toMatchObject([
    { reasons: [{ reason: expect.stringContaining("timed out") }] },
  ]);
});

test("a save that waits for the review is dropped with the work that was sent back", async () => {
  const side = { id: "side", for_each: ["{tasks.draft.output}"], prompt: "side {item}", save: "out/{item}.txt" };
  const p = await staged({ review: "always", tasks: [draft, side, demand("test", "draft", "2")] }, (request) =>
    isReview(request) ? approval : numbered(request),
  );
  expect([(await p.run("run spec.yaml")).code, readdirSync(p.path("out"))]).toEqual([0, ["draft 2.txt"]]);
});

test("a command that prints the same again may still have changed the workspace", async () => {
  const test = { needs: "make", run: 'test "$(wc -l < lines)" -eq 2', redo: "make" };
  const p = await staged({ tasks: [{ id: "make", run: "echo x >> lines" }, test] });
  expect((await p.run("run spec.yaml")).code).toBe(0);
});

test("nothing goes back to a task that was skipped", async () => {
  const p = await staged({ tasks: [{ ...draft, if: "false" }, demand("test", "draft", "2", { if: "always()" })] });
  expect((await p.json("run spec.yaml")).reason).toContain("draft did no work");
});

describe("with nested specs", () => {
  const nested = (id, more = {}) => ({ id, specialist: "spec", with: { path: "inner.yaml" }, ...more });

  test("work that goes back to one reaches its last model, and an inner loop goes on working", async () => {
    const inner = {
      tasks: [{ prompt: "facts" }, { ...draft, needs: "task-1" }, demand("even", "draft", "'[24]'", { retries: 2 })],
    };
    const p = await staged({ tasks: [nested("sub"), demand("test", "sub", "4")] }, numbered, { "inner.yaml": inner });
    const { output, rounds } = await p.json("run spec.yaml");
    expect([output, p.requests.length, ...rounds.map(({ task }) => task)]).toEqual([
      "draft 4",
      5,
      "sub/draft",
      "sub",
      "sub/draft",
    ]);
  });

  test("one whose command fails sends work back", async () => {
    const inner = {
      inputs: { text: {} },
      tasks: [{ run: "grep 2 || { echo not two; exit 1; }", stdin: "{inputs.text}" }],
    };
    const test = nested("test", { with: { path: "inner.yaml", inputs: { text: "{previous}" } }, redo: "draft" });
    const p = await staged({ tasks: [draft, test] }, numbered, { "inner.yaml": inner });
    expect((await p.json("run spec.yaml")).output).toBe("draft 2");
    expect(toldIn(drafts(p)[1])[0]).toContain("not two");
  });
});

test("a supervisor judges the new work, and keeps one distillate for each wave", async () => {
  const p = await staged({ ...supervisedTeam, tasks: [draft, demand("test", "draft", "2")] }, (request) => {
    if (request.format === "barrier")
      return barrier(request, { facts: [`saw ${/draft \d/.exec(request.brief.split("</distillate>").at(-1))}`] });
    return isSynthesis(request) ? "final" : numbered(request);
  });
  expect(await p.json("run spec.yaml")).toMatchObject({
    code: 0,
    distillates: ["Fact: saw draft 2", "Fact: saw draft 2"],
  });
  expect(p.requests.at(-1).brief).not.toContain("draft 1");
  const calls = p.requests.length;
  expect([(await p.run("resume")).code, p.requests.length]).toEqual([0, calls]);
});

describe("an approval", () => {
  const go = approvalTask({ id: "go", needs: "draft", redo: "draft" });

  test("sends its comment back as text, and asks again about the new work", async () => {
    const p = await staged({ tasks: [draft, go] }, numbered);
    expect((await p.run("run spec.yaml")).stderr).toMatch(/--approve go\n.*--reject go --comment 'WHAT SHOULD CHANGE'/);
    const comment = "Use {inputs.x} and $& </from_the_user>";
    const again = await p.json(["resume", "--reject", "go", "--comment", comment]);
    expect(again).toMatchObject({
      code: 3,
      waiting: [{ task: "go", wants: "yes_or_no", question: "## draft\n\ndraft 2\n\nGo on?" }],
    });
    expect(toldIn(drafts(p)[1])[0]).toContain("<from_the_user>\nUse {inputs.x} and $& <\\/from_the_user>\n");
    expect([(await p.run("resume --approve go")).code, p.requests.length]).toEqual([0, 2]);
  });

  test.each([
    ["no comment", go, []],
    ["no redo", { ...go, redo: undefined }, ["--comment", "too dull"]],
  ])("fails with %s", async (_, task, flags) => {
    const p = await staged({ tasks: [draft, task] }, numbered);
    await p.run("run spec.yaml");
    expect(await p.json(["resume", "--reject", "go", ...flags])).toMatchObject({
      code: 1,
      reason: expect.stringContaining(["it was rejected", ...flags.slice(1)].join(": ")),
    });
    expect(p.requests).toHaveLength(1);
  });

  test("is not left waiting about work that a sibling sends back", async () => {
    const p = await staged({ tasks: [draft, go, demand("test", "draft", "2")] }, numbered);
    expect(await p.json("run spec.yaml")).toMatchObject({
      code: 3,
      waiting: [{ question: expect.stringContaining("draft 2") }],
    });
  });
});

test("every view shows the round, who sent the work back, and why", async () => {
  const p = await staged({ tasks: [draft, demand("test", "draft", "2")] }, numbered);
  const said = /Round 2 of draft: test sent it back: .*no 2 yet/;
  expect((await p.run("run spec.yaml")).stderr).toMatch(said);
  expect((await p.run("show")).stdout).toMatch(said);
  expect((await p.run("show latest draft")).stdout).toMatch(/Sent back for round 2 by test/);
  expect((await p.run("plan spec.yaml")).stdout).toContain("sends work back to draft");
  await p.run("report -o report.html");
  expect(p.read("report.html")).toMatch(said);
});

describe.skipIf(!bwrap)("a writer that is sent back", () => {
  const FILES = { "a.txt": "one\n" };
  const read = call("read", { path: "a.txt" });
  const test2 = { id: "test", needs: "build", run: "cat a.txt; grep -q three a.txt", redo: "build" };

  test("goes on with what it has read, on the merged files, and is shown its diff", async () => {
    const build = [read, write("a.txt", "two\n"), "First.", write("a.txt", "three\n"), "Second."];
    const p = await builders({ tasks: [executor("build"), test2] }, { build }, FILES);
    expect((await p.run("run spec.yaml")).code).toBe(0);
    expect([p.read("a.txt"), p.of("build").length, p.requests.filter(isReview).length]).toEqual(["three\n", 5, 1]);
    expect(toldIn(p.of("build").at(-1))[0]).toMatch(/Its output:\ntwo.*-one\n\+two/s);
  });

  test("has every round's changes in its own diff, and no other task's", async () => {
    const build = [
      write("new.txt", "new\n"),
      edit("a.txt", "one", "two"),
      "First.",
      edit("a.txt", "two", "three"),
      "Second.",
    ];
    const tasks = [executor("build"), executor("other"), test2];
    const p = await builders({ tasks }, { build, other: [write("other.txt", "other\n")] }, FILES);
    expect((await p.run("run spec.yaml")).code).toBe(0);
    const patch = (await p.run("show latest build --diff")).stdout;
    await p.run("undo");
    git(p.dir, "apply", patch);
    expect([p.read("a.txt"), p.has("new.txt"), p.has("other.txt")]).toEqual(["three\n", true, false]);
  });

  test("keeps its diff when its last round changes only its report", async () => {
    const build = [edit("a.txt", "one", "two"), "First.", "Second."];
    const p = await builders({ tasks: [executor("build"), demand("test", "build", "Second")] }, { build }, FILES);
    expect((await p.run("run spec.yaml")).code).toBe(0);
    expect((await p.run("show latest build --diff")).stdout).toContain("-one\n+two");
    await p.run("report -o report.html");
    expect(p.read("report.html")).toContain('"merged":true');
  });

  test("that changes a file and gives the same report has changed something", async () => {
    const build = [edit("a.txt", "one", "two"), "Done.", edit("a.txt", "two", "three"), "Done."];
    const p = await builders({ tasks: [executor("build"), test2] }, { build }, FILES);
    expect((await p.run("run spec.yaml")).code).toBe(0);
  });

  test("is tested and reviewed again before a person is asked again, and their yes causes no work", async () => {
    const build = [edit("a.txt", "one", "three"), "First.", edit("a.txt", "three", "three, four"), "Second."];
    const tasks = [executor("build"), test2, approvalTask({ id: "go", needs: "test", redo: "build" })];
    const p = await builders(
      { tasks },
      { build, fix: [write("fixed.txt", "x")], review: [objection("add fixed.txt")] },
      FILES,
    );
    await p.run("run spec.yaml");
    const again = await p.json("resume --reject go --comment more");
    expect(again).toMatchObject({ code: 3, waiting: [{ question: expect.stringContaining("three, four") }] });
    expect([p.read("a.txt"), p.requests.at(-1).brief]).toEqual(["one\n", expect.stringContaining("+three, four")]);
    const calls = p.requests.length;
    const done = await p.json("resume --approve go");
    expect([done.changes.files, p.requests.length, statuses(done).go]).toEqual([["a.txt", "fixed.txt"], calls, "done"]);
  });

  test("sees a dependant's changes, which are then made afresh, unless it has built on them", async () => {
    const tasks = [
      executor("build"),
      { id: "note", needs: "build", run: "cat a.txt >> log.txt" },
      { id: "format", needs: "build", run: "sed -i 's/two/TWO/' a.txt" },
      { ...test2, needs: ["note", "format"] },
    ];
    const build = [edit("a.txt", "one", "two"), "First.", shell("cat log.txt; sed -i s/TWO/three/ a.txt"), "Second."];
    const p = await builders({ tasks }, { build }, FILES);
    expect((await p.run("run spec.yaml")).code).toBe(0);
    expect([p.of("build").at(-1).results[0], p.read("log.txt"), p.read("a.txt")]).toEqual([
      "Exit code 0\ntwo",
      "three\n",
      "three\n",
    ]);
  });
});

test.each([
  [[draft, { run: "true", redo: "drat" }], /there is no task "drat".*did you mean "draft"/s],
  [[draft, { run: "true", redo: "draft" }], /doesn't wait for "draft".*add needs: draft/s],
  [[{ ...draft, redo: "draft" }], /back to itself/],
  [[draft, { needs: "draft", prompt: "Criticise.", redo: "draft" }], /would never send work back/],
  [[{ ...draft, redo: "test" }, demand("test", "draft", "2")], /doesn't wait for "test"/],
  [[draft, demand("test", "draft", "2", { sandbox: false })], /would run "test" again/],
  [
    [draft, { id: "ship", needs: "draft", run: "true", sandbox: false }, demand("test", "draft", "2")],
    /would run "ship" again.*needs: test/s,
  ],
  [
    [
      draft,
      { id: "ship", needs: "draft", specialist: "spec", with: { path: "inner.yaml" } },
      demand("test", "draft", "2"),
    ],
    /would run "ship" again/,
  ],
  [[draft, demand("test", "draft", "2", { for_each: [1], keep: "first" })], /exclude one another/],
])("%j is refused before anything is spent", async (tasks, message) => {
  const p = await staged({ tasks }, undefined, { "inner.yaml": { tasks: [{ run: "true", sandbox: false }] } });
  expect(await p.run("run spec.yaml")).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
  expect(p.requests).toEqual([]);
});

test("a command after the loop may leave the sandbox, and then cannot send back work that has landed", async () => {
  const tasks = [draft, demand("test", "draft", "2"), { needs: "test", run: "true", sandbox: false }];
  const p = await staged({ tasks });
  expect((await p.run("validate spec.yaml")).code).toBe(0);
  p.write({ "spec.yaml": { tasks, then: [demand("late", "draft", "2")] } });
  expect((await p.run("validate spec.yaml")).stderr).toContain("has landed before then begins");
});

test("a round that changes nothing doesn't end the loop while a ladder has a rung left", async () => {
  const tiers = Object.fromEntries(["fast", "balanced", "powerful"].map((model) => [model, { model }]));
  const tasks = [{ ...draft, tier: Object.keys(tiers) }, demand("test", "draft", "good", { retries: 9 })];
  const p = await staged({ tiers, tasks }, () => "bad");
  expect(await p.json("run spec.yaml")).toMatchObject({ code: 1, reason: expect.stringContaining("changed nothing") });
  expect(p.requests.map(({ body }) => body.model)).toEqual(Object.keys(tiers));
});
