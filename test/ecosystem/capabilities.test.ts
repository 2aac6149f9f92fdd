// The guards hold for a plugin that declares nothing: they are on what it does, and not on what it is called.
import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { approval, barrier, call, isReview, isSynthesis, objection, plan, staged } from "../support/answers.ts";
import { findProgram } from "../support/programs.ts";

const PLUGIN = `
const type = (run, traits) => ({ description: "For a test.", model: false, ...traits, run });
const ship = async ({ exec }) => (await exec("echo shipped >> shipped.log", { sandbox: false })).stdout;
const asks = (count, gather) => async (_, { suspend }) => {
  const answers = await gather(Array.from({ length: count }, () => () => suspend("Go on?")));
  const output = answers.map(({ approved }) => approved);
  return output.at(-1) ? { output } : { failed: "no", output };
};
const inTurn = async (all) => {
  const answers = [];
  for (const each of all) answers.push(await each());
  return answers;
};
export default {
  name: "own",
  apiVersion: 1,
  subagents: {
    stamp: type(async (_, { workspace }) => {
      await workspace.write("stamp.txt", "stamped\\n");
      return { output: "stamped" };
    }, { tools: ["write"] }),
    stamp_by_command: type(async (_, { exec }) => ({ output: (await exec("echo stamped > stamp.txt")).stdout }), { tools: ["write"] }),
    stamp_and_ship: type(async (_, context) => {
      await context.workspace.write("stamp.txt", "stamped\\n");
      return { output: await ship(context) };
    }, { tools: ["write"] }),
    stamp_and_ask: type(async (_, { workspace, suspend }) => {
      await workspace.write("stamp.txt", "stamped\\n");
      return { output: await suspend("Keep it?") };
    }, { tools: ["write"] }),
    stamp_late: type((_, { workspace }) => {
      setTimeout(() => workspace.write("stamp.txt", "late").catch(() => {}), 10);
      return { output: "" };
    }, { tools: ["write"] }),
    stamp_beside_ship: type(async (_, context) => ({ output: await Promise.all([context.exec("sleep 0.2; echo stamped > stamp.txt"), ship(context)]) }), { tools: ["write"] }),
    panel: type(async (_, { runSpec }) => ({ output: { approved: !(await runSpec("child.yaml")).failed, findings: [] } }), { reviews: true, readOnly: true }),
    ship: type(async (_, context) => ({ output: await ship(context) })),
    ship_twice: type(async (_, context) => ({ output: await Promise.all([ship(context), ship(context)]) })),
    confirm: type(asks(1, inTurn)),
    thrice: type(asks(3, inTurn)),
    thrice_at_once: type(asks(3, (all) => Promise.all(all.map((each) => each())))),
    child: type((_, { runSpec }) => runSpec("child.yaml")),
  },
  tools: { deploy: { description: "Deploys.", run: (_, context) => ship(context) } },
  checks: { ships: { description: "Ships.", run: async (_, context) => ({ pass: (await ship(context)) === "" }) } },
};`;

const withPlugin = (spec, answer, files) =>
  staged({ plugins: ["./own.mjs"], ...spec }, answer, { "own.mjs": PLUGIN, ...files });
const stamp = { id: "stamp", specialist: "stamp" };
const NO_FIXES = { fixes: 0, concurrency: 1 };

describe.skipIf(!findProgram("bwrap"))("a plugin's own changes", () => {
  test.each(["stamp", "stamp_by_command"])("are reviewed: %s", async (specialist) => {
    const p = await withPlugin({ limits: NO_FIXES, tasks: [{ specialist }] }, () => objection("no stamps"));
    const result = await p.json("run spec.yaml");
    expect(result.code).toBe(1);
    expect(result.reason).toContain("no stamps");
    expect(p.requests[0].prompt).toContain("+stamped");
  });

  test("are refused once its attempt is over", async () => {
    const tasks = [
      { id: "late", specialist: "stamp_late" },
      { needs: "late", run: "sleep 0.3; ls" },
    ];
    expect((await (await withPlugin({ tasks })).json("run spec.yaml")).output).toBe("own.mjs\nspec.yaml");
  });

  test("are reviewed before its own question, and land once that is answered", async () => {
    const p = await withPlugin({ tasks: [{ id: "ask", specialist: "stamp_and_ask" }] }, () => approval);
    expect((await p.run("run spec.yaml")).code).toBe(3);
    expect(p.requests[0].prompt).toContain("+stamped");
    expect((await p.json("resume --approve ask")).changes).toMatchObject({ files: ["stamp.txt"], landed: true });
    expect(p.requests).toHaveLength(1);
  });

  test("can be reviewed by a type that runs a spec, which asks a person", async () => {
    const child = { tasks: [{ id: "ok", specialist: "approval" }] };
    const spec = {
      specialists: { reviewer: { type: "panel" } },
      tasks: [stamp, { needs: "stamp", specialist: "ship" }],
    };
    const p = await withPlugin(spec, undefined, { "child.yaml": child });
    expect((await p.run("run spec.yaml", { env: { OPENAI_BASE_URL: "" } })).code).toBe(3);
    expect((await p.run("resume --approve review-1/ok")).code).toBe(0);
  });
});

describe.skipIf(!findProgram("bwrap"))("a command that leaves the sandbox", () => {
  const callers = {
    "a subagent type": [stamp, { needs: "stamp", specialist: "ship" }],
    "a subagent type, twice at once": [stamp, { needs: "stamp", specialist: "ship_twice" }],
    "the writer itself": [{ specialist: "stamp_and_ship" }],
    "a writer whose other command is still running": [{ specialist: "stamp_beside_ship" }],
    "a tool": [stamp, { needs: "stamp", specialist: "deployer", prompt: "deploy" }],
    "a task's check": [{ ...stamp, retries: 0, check: { ships: null } }],
  };

  async function run(tasks, verdict, more = {}) {
    const shippedAtReview = [];
    const spec = { limits: NO_FIXES, specialists: { deployer: { tools: ["deploy"] } }, tasks, ...more };
    const p = await withPlugin(spec, (request) => {
      if (!isReview(request)) return request.results.length ? "Deployed." : call("deploy", {});
      shippedAtReview.push(existsSync(p.path("shipped.log")));
      return verdict;
    });
    return { ...(await p.json("run spec.yaml")), shippedAtReview, shipped: existsSync(p.path("shipped.log")) };
  }

  test.each(Object.keys(callers))("comes after the review, from %s", async (caller) => {
    const { code, shippedAtReview, shipped } = await run(callers[caller], approval);
    expect(code).toBe(0);
    expect(shippedAtReview[0]).toBe(false);
    expect(shipped).toBe(true);
  });

  test.each(Object.keys(callers))("never runs if the review objects, from %s", async (caller) => {
    const { code, shipped } = await run(callers[caller], objection("no stamps"));
    expect(code).toBe(1);
    expect(shipped).toBe(false);
  });

  test.each([approval, objection("no stamps")])("waits for the landing in a check of the spec: %j", async (verdict) => {
    const { code, shippedAtReview, shipped } = await run([stamp], verdict, { check: { ships: null } });
    expect(shippedAtReview).toEqual([false]);
    expect(shipped).toBe(verdict === approval);
    expect(code).toBe(shipped ? 0 : 1);
  });

  test("is refused in a fix, which is part of the review", async () => {
    const { code, reason, shipped } = await run(callers["the writer itself"], objection("no"), {
      limits: { fixes: 1 },
    });
    expect(code).toBe(1);
    expect(reason).toContain("cannot leave the sandbox here");
    expect(shipped).toBe(false);
  });
});

describe("a plugin's question", () => {
  const asked = (p) => p.events().filter(({ type }) => type === "approval_asked");

  test("comes after the review", async () => {
    const p = await withPlugin({ tasks: [stamp, { needs: "stamp", specialist: "confirm" }] }, () => approval);
    expect((await p.run("run spec.yaml")).code).toBe(3);
    const types = p.events().map(({ type }) => type);
    expect(types.filter((type) => ["reviewed", "approval_asked"].includes(type))).toEqual([
      "reviewed",
      "approval_asked",
    ]);
  });

  test("is not asked if the review objects", async () => {
    const tasks = [stamp, { needs: "stamp", specialist: "confirm" }];
    const p = await withPlugin({ limits: NO_FIXES, tasks }, () => objection("no stamps"));
    expect((await p.run("run spec.yaml")).code).toBe(1);
    expect(asked(p)).toEqual([]);
  });

  test.each(["thrice", "thrice_at_once"])("takes one answer each time that it is asked: %s", async (specialist) => {
    const p = await withPlugin({ tasks: [{ id: "ask", specialist }] });
    expect((await p.run("run spec.yaml")).code).toBe(3);
    expect((await p.run("resume --approve ask")).code).toBe(3);
    expect((await p.run("resume --reject ask")).code).toBe(3);
    const result = await p.json("resume --approve ask");
    expect(result.output).toEqual([true, false, true]);
    expect(asked(p)).toHaveLength(3);
  });

  test("is not asked again after a no", async () => {
    const p = await withPlugin({ tasks: [{ id: "ask", specialist: "confirm" }] });
    await p.run("run spec.yaml");
    expect((await p.run("resume --reject ask")).code).toBe(1);
    expect(asked(p)).toHaveLength(1);
  });

  const gate = (specialist) => ({ id: "gate", specialist });
  const guarded = { id: "guarded", needs: "gate", run: "touch guarded.txt" };
  test.each([
    ["a written task", { tasks: [gate("confirm"), guarded] }, "gate"],
    ["a planned task", { supervisor: { specialists: ["writer", "confirm"] } }, "gate"],
    ["a task in a planned task's spec", { supervisor: { specialists: ["writer", "child"] } }, "gate/inner"],
  ])("that got a no in %s cannot be replaced by the supervisor", async (_, more, waiting) => {
    const spec = { goal: "Ship it.", specialists: { writer: {} }, ...more };
    const child = { tasks: [{ id: "inner", specialist: "confirm" }] };
    const p = await withPlugin(
      spec,
      (request) => {
        if (request.format === "barrier") return barrier(request, { next: "replan" });
        if (request.format !== "plan") return "ok";
        if (request.prompt.includes("Plan the work.")) return plan(["gate", [], gate(more.supervisor.specialists[1])]);
        return plan(["instead", [], { replaces: ["gate"] }]);
      },
      { "child.yaml": child },
    );
    expect((await p.run("run spec.yaml")).code).toBe(3);
    const result = await p.json(`resume --reject ${waiting}`);
    expect(result.code).toBe(1);
    expect(result.reason).toContain("which nothing can replace");
    expect(existsSync(p.path("guarded.txt"))).toBe(false);
  });
});

describe("a spec that a plugin runs", () => {
  const tasks = [{ id: "outer", specialist: "child", retries: 0 }];

  test("fails the run if its check fails", async () => {
    const child = { tasks: [{ prompt: "Say it." }], check: { contains: "never said" } };
    const p = await withPlugin({ tasks }, () => "ok", { "child.yaml": child });
    const result = await p.json("run spec.yaml");
    expect(result.code).toBe(1);
    expect(result.reason).toContain("never said");
  });

  test("is reviewed if it says `review: always`", async () => {
    const child = { tasks: [{ prompt: "Say it." }], review: "always" };
    const answer = (request) => (isReview(request) ? objection("it is thin") : "ok");
    const p = await withPlugin({ tasks, limits: NO_FIXES }, answer, { "child.yaml": child });
    expect((await p.json("run spec.yaml")).reason).toContain("it is thin");
  });

  test("cannot be replaced by the supervisor once it has failed", async () => {
    const child = { tasks: [{ run: "exit 1" }] };
    const answer = (request) => {
      if (request.format === "barrier") return barrier(request, { next: "replan" });
      return isSynthesis(request) ? "Over." : plan(["instead", [], { replaces: ["outer"] }]);
    };
    const p = await withPlugin({ goal: "Do it.", specialists: { writer: {} }, tasks }, answer, { "child.yaml": child });
    expect((await p.json("run spec.yaml")).reason).toContain("which nothing can replace");
  });
});

test("a plugin's question fails its row in a batch, where nobody could answer it", async () => {
  const p = await withPlugin({ inputs: { id: {} }, tasks: [{ specialist: "confirm" }] }, undefined, {
    "rows.csv": "id\n1\n",
  });
  expect((await p.run("fanout spec.yaml --items rows.csv --wait")).code).toBe(1);
  expect((await p.run("results")).stdout).toContain("a batch cannot wait for a person");
});
