import { existsSync, readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { approval, barrier, isReview, isSynthesis, statuses } from "../support/answers.ts";
import { findProgram } from "../support/programs.ts";
import { storedSample } from "../support/samples.ts";

const PASSWORD = "sample-Pa55w0rd-9x7q";

function answer(request) {
  if (isReview(request)) return approval;
  if (request.format === "barrier") return barrier(request);
  return isSynthesis(request) ? "The new synthesis." : "A new answer.";
}

/**
 * `shown` is a task and some of what it answered. `stillToAsk` is some text of each call that the
 * stored run had not yet made, in order: any other call would pay for something twice.
 */
const samples = {
  "writer-done": {
    writer: true,
    status: "done",
    calls: 5,
    shown: ["mend", "Corrected the greeting."],
    stillToAsk: [],
    output: "Corrected the greeting.",
  },
  "writer-killed": {
    writer: true,
    status: "interrupted",
    calls: 3,
    shown: ["mend", "Correct the greeting."],
    stillToAsk: ["Correct the greeting.", "You are the reviewer"],
    output: "A new answer.",
  },
  "writer-waiting": {
    writer: true,
    status: "stopped",
    calls: 5,
    shown: ["mend", "Corrected the greeting."],
    resume: "resume --approve go",
    stillToAsk: [],
    output: "hello",
  },
  "goal-done": {
    status: "done",
    calls: 6,
    shown: ["sum", "Report of sum."],
    stillToAsk: [],
    output: "The moon pulls the sea.",
  },
  "goal-killed": {
    status: "interrupted",
    calls: 4,
    shown: ["moon", "Report of moon."],
    stillToAsk: ["do sum", '<submission id="sum"', "Write the final answer"],
    output: "The new synthesis.",
  },
  "failed-item": {
    status: "failed",
    calls: 6,
    shown: ["essay", "Line 1 of the essay: marée."],
    stillToAsk: ["Define flow.", "under Tides, in 330 lines."],
    output: "A new answer.",
  },
  "secret-input": {
    env: { DB_PASSWORD: PASSWORD },
    status: "stopped",
    calls: 1,
    shown: ["first", "It is a database login."],
    resume: "resume --approve go",
    stillToAsk: ["Sum up It is a database login."],
    output: "A new answer.",
  },
  "redacted-variable": {
    // Format 1 redacted the first value in a prompt, and left the second.
    env: { SONAR_PROJECT_KEY: "acme-billing", JOB_TITLE: "Describe the project" },
    status: "stopped",
    calls: 2,
    shown: ["second", "Invoices."],
    resume: "resume --approve go",
    stillToAsk: ["Name an owner for"],
    output: "A new answer.",
  },
  "agent-file": {
    // Its `WebSearch` was no tool then.
    status: "stopped",
    calls: 1,
    shown: ["find", "The Bay of Fundy."],
    resume: "resume --approve go",
    stillToAsk: ["Sum up The Bay of Fundy."],
    output: "A new answer.",
  },
  "long-number": {
    status: "stopped",
    calls: 2,
    shown: ["second", "An order of anvils."],
    resume: "resume --approve go",
    stillToAsk: ["Sum up An order of anvils."],
    output: "A new answer.",
  },
};

const open = (name) => storedSample(`format-1/${name}`, answer, samples[name].env);
const hasSandbox = Boolean(findProgram("bwrap"));

async function expectInEveryView(p, { status, calls, shown: [task, text] }) {
  const listed = await p.run("runs");
  expect(listed.stdout).toMatch(new RegExp(`${p.id}.*${status}`));
  expect(await p.json("show")).toMatchObject({ run: p.id, status, usage: { calls } });
  expect((await p.run("show")).stdout).toContain(task);
  expect((await p.run(["show", p.id, task])).stdout).toContain(text);
  expect((await p.run("report -o report.html")).code).toBe(0);
  expect(p.read("report.html")).toContain(text);
}

describe.each(Object.keys(samples))("the format 1 run %s", (name) => {
  const sample = samples[name];
  const { writer, resume = "resume", stillToAsk, output } = sample;

  test("is listed, shown and reported", async () => {
    await expectInEveryView(await open(name), sample);
  });

  test.skipIf(writer && !hasSandbox)("resumes with nothing paid for twice, and opens again", async () => {
    const p = await open(name);
    const calls = sample.calls + stillToAsk.length;
    expect(await p.json(resume)).toMatchObject({ code: 0, output, usage: { calls } });
    expect(p.requests.map(({ text }) => text)).toEqual(stillToAsk.map((text) => expect.stringContaining(text)));

    expect(await p.json("resume")).toMatchObject({ code: 0, output });
    expect(p.requests).toHaveLength(stillToAsk.length);
    await expectInEveryView(p, { ...sample, status: "done", calls });
  });
});

describe.each(["writer-done", "writer-killed", "writer-waiting"])("the changes of the format 1 run %s", (name) => {
  async function expectDiff(p) {
    const { stdout } = await p.run("show --diff");
    expect(stdout.match(/(?<=^diff --git a\/)\S+/gm)).toEqual(["farewell.txt", "greeting.txt", "old.txt"]);
    expect(stdout).toContain("+bye\n");
    expect(stdout).toContain("-helo\n+hello\n");
    expect(stdout).toContain("-obsolete\n");
  }

  test("are shown", async () => {
    await expectDiff(await open(name));
  });

  test.skipIf(!hasSandbox)("stay in the workspace and in the diff after a resume", async () => {
    const p = await open(name);
    expect((await p.run(samples[name].resume ?? "resume")).code).toBe(0);
    expect(p.read("greeting.txt")).toBe("hello\n");
    expect(existsSync(p.path("old.txt"))).toBe(false);
    await expectDiff(p);
  });
});

describe("after a format 1 run is resumed", () => {
  test.skipIf(!hasSandbox)(
    "a killed writer goes on from its last turn, and its earlier changes are reviewed",
    async () => {
      const p = await open("writer-killed");
      await p.run("resume");
      const [turn, review] = p.requests;
      expect(turn.results).toHaveLength(3);
      expect(turn.results[0]).toContain("helo");
      expect(review.prompt).toContain("-helo\n+hello");
      expect(review.prompt).toContain("-obsolete");
    },
  );

  test("a supervised task is handed the stored distillate", async () => {
    const p = await open("goal-killed");
    await p.run("resume");
    expect(p.requests[0].prompt).toContain("The moon matters most.");
  });

  test("long replies, saved files and the other items are whole", async () => {
    const p = await open("failed-item");
    const essay = p.read("essay.md");
    await p.run("resume");
    const shown = await p.json("show");
    expect(new Set(Object.values(statuses(shown)))).toEqual(new Set(["done"]));
    expect(shown.tasks.essay.output).toBe(essay.trimEnd());
    expect(shown.tasks.each.output).toEqual(["The ebb is a tide.", "A new answer.", "The neap is a tide."]);
    expect(shown.tasks.count.attempts).toBe(1);
    expect(p.read("essay.md")).toBe(essay);
    expect(p.read("terms/flow.md").trimEnd()).toBe("A new answer.");
  });

  test("a password that was stored as [redacted] is still not stored or sent", async () => {
    const p = await open("secret-input");
    await p.run("resume --approve go");
    expect(p.read(p.journal())).not.toContain(PASSWORD);
    expect(JSON.stringify(p.requests)).not.toContain(PASSWORD);
  });
});

test.each([
  ["a command", "  - { needs: go, run: [touch, '{inputs.login}'] }"],
  ["a file", "  - { needs: go, prompt: 'Repeat {inputs.login}', save: login.txt }"],
])("a value that format 1 redacted is never passed to %s as the marker", async (_, task) => {
  const p = await storedSample("format-1/secret-input", ({ prompt }) => prompt);
  p.write({ "spec.yaml": `${p.read("spec.yaml")}${task}\n` });
  expect(await p.json("resume --approve go")).toMatchObject({
    code: 1,
    reason: expect.stringContaining("did not store"),
  });
  expect(readdirSync(p.dir).sort()).toEqual([".wavework", "spec.yaml"]);
});
