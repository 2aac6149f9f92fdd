import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import {
  badRequest,
  barrier,
  isSynthesis,
  plan,
  staged,
  statuses,
  submitted,
  supervisedTeam,
  verdicts,
  workerOf,
} from "../support/answers.ts";

const goal = {
  specialists: { writer: { description: "Writes well." }, "budget-analyst": { tier: "fast" } },
  goal: "Reach the goal.",
};

/** `plans` are given in turn. A worker reports "report of ID", unless its id starts with "bad". */
function supervised(spec, plans, atBarrier = barrier) {
  return staged({ ...goal, ...spec }, (request) => {
    if (request.format === "plan") return plans.length > 1 ? plans.shift() : plans[0];
    if (request.format === "barrier") return atBarrier(request);
    if (isSynthesis(request)) return "the final answer";
    return workerOf(request)?.startsWith("bad") ? { status: 400 } : `report of ${workerOf(request)}`;
  });
}

const replanOnFailure = (request) =>
  barrier(request, /<failed_for_good>\n\S+:/.test(request.prompt) ? { next: "replan", goal_met: false } : {});

describe("a supervised run", () => {
  test("costs 1 + waves + 1 supervisor calls, and passes on distillates rather than reports", async () => {
    const p = await supervised(
      {},
      [plan(["a"], ["b"], ["c", ["a"], { prompt: "do c from {previous} {inputs.x}" }], ["d", ["c"]])],
      (request) => barrier(request, { facts: [`fact from ${submitted(request)}`] }),
    );
    const result = await p.json("run spec.yaml");
    expect(result).toMatchObject({
      code: 0,
      output: "the final answer",
      waves: [["a", "b"], ["c"], ["d"]],
      supervision: { calls: 5 },
    });
    expect(result.distillates).toEqual(["Fact: fact from a,b", "Fact: fact from c", "Fact: fact from d"]);
    expect(result.stderr).toMatch(/Supervision took 56%/);
    expect(p.named("plan")[0].text).toContain("writer (tier: balanced; tools: none): Writes well.");

    const [, second, third] = p.named("barrier");
    expect(second.prompt).toContain("fact from a,b");
    expect(second.prompt + third.prompt).not.toMatch(/report of [ab]/);
    expect(third.text.startsWith(second.text.slice(0, second.text.indexOf("</distillate>")))).toBe(true);
    const worker = p.requests.find((request) => workerOf(request) === "c");
    expect(worker.prompt).toMatch(/Reach the goal[\s\S]*fact from a,b[\s\S]*do c from report of a \{inputs.x\}/);
    expect(worker.prompt).not.toContain("report of b");
  });

  test("holds the synthesis to the top-level checks of text", async () => {
    for (const [contains, code] of [
      ["final answer", 0],
      ["report of", 1],
    ]) {
      const p = await supervised({ check: [{ contains }] }, [plan(["a"])]);
      expect((await p.run("run spec.yaml")).code).toBe(code);
    }
  });

  test("holds a distillate to 15 lines, whatever the model sends", async () => {
    const many = (kind) => Array.from({ length: 40 }, (_, n) => `${kind} ${n}\nand another line`);
    const p = await supervised({}, [plan(["a"])], (request) =>
      barrier(request, { decisions: many("d"), facts: many("f"), rejected: many("r") }),
    );
    const [distillate] = (await p.json("run spec.yaml")).distillates;
    expect(distillate.split("\n")).toHaveLength(15);
    expect(distillate).toMatch(/Decided: d 0[\s\S]*Fact: f 0[\s\S]*Rejected: r 0/);
  });

  test("calls the barrier again for a retried task alone, and only its last decision counts", async () => {
    let calls = 0;
    const p = await supervised({}, [plan(["a"], ["b"])], (request) =>
      ++calls === 1
        ? barrier(request, {
            verdicts: verdicts(request, (id) => id === "a"),
            facts: ["of a"],
            next: "stop",
            goal_met: false,
          })
        : barrier(request, { facts: ["of b"] }),
    );
    expect(await p.json("run spec.yaml")).toMatchObject({
      code: 0,
      distillates: ["Fact: of a\nFact: of b"],
      tasks: { b: { attempts: 2 } },
    });
    expect(p.named("barrier").map(submitted)).toEqual([["a", "b"], ["b"]]);
  });

  test("fails, with a synthesis that is told so, unless the last barrier says that the goal is met", async () => {
    const p = await supervised({}, [plan(["a"], ["b", ["a"]])], (request) =>
      barrier(request, { next: "stop", goal_met: false, reason: "no data" }),
    );
    const result = await p.json("run spec.yaml");
    expect(result).toMatchObject({ code: 1, reason: "the goal was not met: no data", output: "the final answer" });
    expect(statuses(result)).toEqual({ a: "done", b: "skipped" });
    expect(p.requests.at(-1).prompt).toMatch(/<not_run>\nb:[\s\S]*The run has failed/);
  });

  test("fails when the barrier gives no decision, and asks only that again on resume", async () => {
    let broken = true;
    const p = await supervised({}, [plan(["a"], ["b", ["a"]])], (request) => (broken ? "All good!" : barrier(request)));
    expect(statuses(await p.json("run spec.yaml"))).toEqual({ a: "failed", b: "skipped" });
    broken = false;
    expect((await p.run("resume")).code).toBe(0);
    expect(p.requests.map(workerOf).filter(Boolean)).toEqual(["a", "b"]);
  });
});

describe("the plan gate", () => {
  test.each([
    ["no tasks", plan(), /no tasks/],
    ["too many", plan(["a"], ["b"], ["c"]), /at most 2/],
    ["a duplicate id", plan(["a"], ["a"]), /id of another/],
    [
      "an unknown specialist",
      plan(["a", [], { specialist: "command" }]),
      /unknown specialist[\s\S]*writer, budget-analyst/,
    ],
    ["a dangling need", plan(["a", ["z"]]), /no task/],
    ["a cycle", plan(["a", ["b"]], ["b", ["a"]]), /a → b → a|b → a → b/],
    ["a cut-off plan", { ...plan(["a"]), finish: "length" }, /cut off/],
    ["prose", "I would start with research.", /not valid JSON/],
  ])("%s gets one retry, and then ends the run before any worker starts", async (_, bad, problem) => {
    const p = await supervised({ limits: { plan_size: 2 } }, [bad]);
    expect(await p.json("run spec.yaml")).toMatchObject({
      code: 1,
      reason: expect.stringMatching(/^PlanInvalid/),
      tasks: {},
    });
    expect(p.requests.map(({ format }) => format)).toEqual(["plan", "plan"]);
    expect(p.requests[1].body.messages.at(-1).content).toMatch(problem);
  });

  test("accepts a mended plan in prose, with a name in another spelling", async () => {
    const mended = `Here it is:\n\`\`\`json\n${JSON.stringify(plan(["a", [], { specialist: "Budget Analyst" }]).json)}\n\`\`\`\nGood luck!`;
    const p = await supervised({}, [plan(), mended]);
    expect((await p.run("run spec.yaml")).code).toBe(0);
    expect(p.requests.find(workerOf).body.model).toBe("gpt-6-luna");
  });

  test("gives a cut-off plan more room", async () => {
    const p = await supervised({ tiers: { balanced: { max_output_tokens: 100 } } }, [
      { text: "{", finish: "length" },
      plan(["a"]),
    ]);
    expect((await p.run("run spec.yaml")).code).toBe(0);
    expect(p.named("plan").map(({ body }) => body.max_tokens ?? body.max_completion_tokens)).toEqual([100, 200]);
  });
});

describe("re-planning", () => {
  test("replaces what has not run, and forgives a failure only through `replaces`", async () => {
    const first = () => plan(["a"], ["bad"], ["later", ["bad"]]);
    const p = await supervised({}, [first(), plan(["again", ["a"], { replaces: ["bad"] }])], replanOnFailure);
    const result = await p.json("run spec.yaml");
    expect(result.code).toBe(0);
    expect(result.waves).toEqual([["a", "bad"], ["again"]]);
    expect(statuses(result)).toEqual({ a: "done", bad: "failed", again: "done" });

    const q = await supervised({}, [first(), plan(["other"])], (request) =>
      barrier(request, submitted(request).includes("a") ? { next: "replan" } : {}),
    );
    expect(await q.json("run spec.yaml")).toMatchObject({ code: 1, reason: expect.stringMatching(/^bad failed/) });
  });

  test("ends at the limit, with a reason", async () => {
    const p = await supervised(
      { limits: { replans: 2 } },
      ["a", "b", "c", "d"].map((id) => plan([id])),
      (request) => barrier(request, { next: "replan" }),
    );
    expect(await p.json("run spec.yaml")).toMatchObject({
      code: 1,
      reason: expect.stringContaining("limit of 2 re-plans"),
    });
    expect(p.named("plan")).toHaveLength(3);
  });

  test("keeps written tasks, and holds a replacement to the checks of what it replaces", async () => {
    const tasks = [
      { id: "bad", prompt: "do bad", check: [{ contains: "again" }] },
      { id: "use", prompt: "do use {tasks.bad.output}" },
    ];
    const p = await supervised({ tasks }, [plan(["again", [], { replaces: ["bad"] }])], replanOnFailure);
    expect(await p.json("run spec.yaml")).toMatchObject({ code: 0, waves: [["bad"], ["again"], ["use"]] });
    expect(p.requests.find((request) => workerOf(request) === "use").prompt).toContain("do use report of again");
    expect(p.named("plan")).toHaveLength(1);

    const q = await supervised(
      { tasks, limits: { replans: 1 } },
      [plan(["weak", [], { replaces: ["bad"] }])],
      replanOnFailure,
    );
    expect((await q.json("run spec.yaml")).tasks.weak.reason).toContain("must contain");
  });

  test("never forgives a written command, nor spares the run one by stopping", async () => {
    const p = await supervised(
      { tasks: [{ id: "test", run: "false" }] },
      [plan(["fake", [], { replaces: ["test"] }])],
      (request) => barrier(request, { next: "replan" }),
    );
    expect(await p.json("run spec.yaml")).toMatchObject({
      code: 1,
      reason: expect.stringContaining("nothing can replace"),
    });

    const tasks = [
      { id: "a", prompt: "do a" },
      { id: "test", needs: "a", run: "false" },
    ];
    const q = await supervised({ tasks }, [], (request) => barrier(request, { next: "stop", goal_met: true }));
    expect(await q.json("run spec.yaml")).toMatchObject({ code: 1, reason: expect.stringMatching(/^test failed/) });
  });
});

test("`plan` on a goal leaves a run that `resume` carries out without planning again", async () => {
  const p = await supervised({}, [plan(["a"], ["b", ["a"]])]);
  expect(await p.json("plan spec.yaml")).toMatchObject({ code: 0, waves: [["a"], ["b"]] });
  expect(p.requests).toHaveLength(1);
  expect((await p.run("resume")).stdout).toBe("the final answer\n");
  expect(p.named("plan")).toHaveLength(1);
});

test("`freeze` writes a static spec that takes other inputs, with the planner's text escaped", async () => {
  const prompt = "do again for Lisbon, from {previous}; mention {item} and {inputs.city}";
  const spec = { inputs: { city: {} }, goal: "Tour {inputs.city}.", supervisor: { instructions: "Be brief." } };
  const p = await supervised(
    spec,
    [plan(["a"], ["bad"]), plan(["again", ["a"], { prompt, replaces: ["bad"] }])],
    replanOnFailure,
  );
  await p.run("run spec.yaml -i city=Lisbon");
  expect((await p.run("freeze -o frozen.yaml")).code).toBe(0);
  expect((await p.run("freeze -o spec.yaml")).code).toBe(2);
  expect(parse(p.read("frozen.yaml"))).not.toHaveProperty("goal");

  const q = await staged(p.read("frozen.yaml"), (request) =>
    request.format ? { json: { verdicts: verdicts(request) } } : "seen",
  );
  expect(await q.json("run spec.yaml -i city=Oslo")).toMatchObject({ code: 0, waves: [["a"], ["again"]] });
  expect(q.named(undefined)[1].prompt).toMatch(
    /Tour Oslo\.[\s\S]*do again for Oslo, from seen; mention \{item\} and \{inputs.city\}/,
  );
});

test("supervisor.instructions with a missing field fails the run in order", async () => {
  const p = await staged({
    ...supervisedTeam,
    inputs: { o: { type: "object", default: {} } },
    supervisor: { instructions: "{inputs.o.tone}" },
  });
  const r = await p.run("run spec.yaml --json");
  expect(r.code).toBe(1);
  expect(JSON.parse(r.stdout).reason).toContain("tone");
});

test("a barrier's prompt stays bounded over many commands", async () => {
  const p = await staged(
    {
      ...supervisedTeam,
      plugins: ["./p.mjs"],
      tasks: [{ id: "a", specialist: "quick", for_each: Array.from({ length: 5000 }, (_, i) => i), prompt: "{item}" }],
    },
    (r) => (r.format ? barrier(r) : "ok"),
    {
      "p.mjs": `export default { name: "p", apiVersion: 1, subagents: { quick: { description: "d", model: false, run: () => ({ output: "x".repeat(200) }) } } };`,
    },
  );
  await p.json("run spec.yaml");
  expect(p.named("barrier")[0].prompt.length).toBeLessThan(240_000);
});

test("a barrier whose wave lost a task to a re-plan is not paid for again", async () => {
  let plans = 0;
  const p = await staged({ goal: "g", specialists: { writer: { instructions: "w" } } }, (r) => {
    if (r.format === "plan")
      return plans++ ? plan([`a${plans}`, [], { replaces: ["a"] }]) : plan(["a"], ["b"], ["c", ["a"]], ["d", ["b"]]);
    if (r.format === "barrier") return barrier(r, /id="d"/.test(r.prompt) ? { next: "replan", goal_met: false } : {});
    return isSynthesis(r) ? "final" : workerOf(r) === "a" ? badRequest : "ok";
  });
  expect((await p.json("run spec.yaml")).code).toBe(0);
  const paid = p.requests.length;
  await p.json("resume");
  expect(p.requests.slice(paid).map((r) => r.format ?? workerOf(r) ?? "synthesis")).toEqual([]);
});
