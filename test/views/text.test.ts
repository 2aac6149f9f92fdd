import { expect, test } from "vitest";
import { latch, modelServer } from "../support/model-server.ts";
import { project } from "../support/project.ts";
import { CROSSED, everyField, storedRun, timedWaves } from "./journals.ts";

const everything = ({ stdout, stderr }) => stderr + stdout;

test("piped progress tells of waves, retries, rejections and ends, then sums up", async () => {
  const replies = { a: [{ status: 503, headers: { "retry-after-ms": "1" } }, "ok"], b: ["no", "still no"] };
  const { env } = await modelServer(({ prompt }) => replies[prompt[0]].shift());
  const tasks = [
    { id: "a", prompt: "a" },
    { id: "b", prompt: "b", check: [{ contains: "yes" }] },
    { id: "c", prompt: "c", needs: "b" },
  ];
  const { code, stderr } = await project({ "spec.yaml": { tasks } }, env).run("run spec.yaml");
  expect(code).toBe(1);
  for (const line of [
    /^Wave 1 of 2: a, b$/m,
    /↻ a: .*503.*retrying in /,
    /! b was rejected: the check .*contains.*\n(.*\n)*.*↻ b is retried/,
    /✓ a done in /,
    /✗ b failed: .*yes/,
    /- c skipped: .*b/,
    /✗ b +\S+ +2 +30 +unknown/,
    /Run \S+ failed after .* · 3 calls · 45 tokens · cost unknown/,
    /wavework resume \S+\n/,
  ]) {
    expect(stderr).toMatch(line);
  }
  expect(stderr).not.toMatch(/\$0|scripted|Supervision/);
  expect(stderr).not.toContain("\x1b");
});

test("lines arrive while the run is going", async () => {
  const { env } = await modelServer(() => latch().opened);
  const { seen } = project({ "spec.yaml": { tasks: [{ prompt: "a" }] } }, env).start("run spec.yaml");
  await expect.poll(() => seen.stderr, { timeout: 20_000 }).toContain("Wave 1 of 1");
});

test("a resumed run says what it kept, and why the rest runs again", async () => {
  const { env } = await modelServer();
  const spec = (prompt) => ({
    "spec.yaml": {
      tasks: [
        { id: "same", prompt: "a" },
        { id: "edited", prompt },
      ],
    },
  });
  const run = project(spec("b"), env);
  await run.run("run spec.yaml");
  run.write(spec("c"));
  const { stderr } = await run.run("resume");
  expect(stderr).toContain("edited runs again: its prompt changed");
  expect(stderr).toContain("same kept");
});

test("a supervised run shows its plan, distillate and share of the tokens", async () => {
  const planned = {
    id: "study",
    specialist: "writer",
    prompt: "Study the tides.",
    needs: [],
    done_when: "x",
    replaces: [],
  };
  const verdicts = [{ task: "study", pass: true, reason: "fine" }];
  const barrier = {
    verdicts,
    decisions: [],
    facts: ["Two a day"],
    rejected: [],
    next: "stop",
    goal_met: true,
    reason: "r",
  };
  const answers = { plan: { json: { tasks: [planned] } }, barrier: { json: barrier } };
  const { env } = await modelServer(({ format }) => answers[format] ?? "ok");
  const spec = { goal: "Explain tides", specialists: { writer: { instructions: "You write." } } };
  const { stderr } = await project({ "spec.yaml": spec }, env).run("run spec.yaml");
  expect(stderr).toMatch(
    /Plan: 1 task in 1 wave\n +study +writer +Study the tides\.[\s\S]*Distillate of study\n[\s\S]*Two a day/,
  );
  expect(stderr).toContain("Supervision took 75% of the tokens.");
});

test("many items and many tasks take few lines", async () => {
  const { env } = await modelServer(({ prompt }) => (prompt.includes("job 77") ? " " : "ok"));
  const run = project(
    {
      "items.yaml": { tasks: [{ id: "each", for_each: [...Array(300).keys()], prompt: "item {item}" }] },
      "tasks.yaml": { tasks: Array.from({ length: 100 }, (_, index) => ({ id: `t${index}`, prompt: `job ${index}` })) },
    },
    env,
  );
  const { stderr } = await run.run("run items.yaml");
  expect(stderr).toContain("each: 150 of 300 items");
  expect(stderr.split("\n").length).toBeLessThan(25);
  await run.run("run tasks.yaml");
  expect(everything(await run.run("show"))).toMatch(/Cost\n✗ t77 [\s\S]*88 more +88 +1,320 +unknown +88 done/);
});

test("--quiet says only that the replies are scripted, and why a run is not done", async () => {
  const { env } = await modelServer();
  const run = project(
    { "spec.yaml": { tasks: [{ id: "a", prompt: "a" }] }, "good.yaml": { tasks: { a: ["ok"] } } },
    env,
  );
  expect((await run.run("run spec.yaml --quiet")).stderr).toBe("");
  expect((await run.run("run spec.yaml --quiet --replies good.yaml")).stderr).toMatch(/^The replies are scripted.*\n$/);
  expect((await run.run("run spec.yaml --replies good.yaml")).stderr.match(/no model was called/g)).toHaveLength(2);
  run.write({ "spec.yaml": { tasks: [{ id: "a", run: "echo broken >&2; exit 4" }] } });
  expect((await run.run("run spec.yaml --quiet")).stderr).toMatch(/^✗ a failed: [\s\S]*broken[\s\S]*Run \S+ failed/);
});

test("a run that waits for approval names the command that gives it", async () => {
  const run = project({ "spec.yaml": { tasks: [{ id: "gate", specialist: "approval", prompt: "Ship it?" }] } });
  const { stderr } = await run.run("run spec.yaml");
  expect(stderr).toContain("gate asks: Ship it?");
  expect((await run.run(/wavework (resume \S+ --approve gate)/.exec(stderr)[1])).code).toBe(0);
});

test("the summary says what eager would have saved, only where it would", async () => {
  const shown = async (waves, started) => everything(await storedRun(timedWaves(waves), started).run("show"));
  expect(await shown(CROSSED)).toContain("--schedule eager would have saved about 7.0s");
  expect(await shown(CROSSED, { goal: "A goal cannot be eager" })).toMatch(/^(?![\s\S]*eager)[\s\S]*done in 18.0s/);
  // These need nothing, but only one at a time was allowed.
  expect(await shown([[["a", 5000]], [["b", 5000]]])).toMatch(/^(?![\s\S]*eager)[\s\S]*done in 10.0s/);
});

test("a task's time spans a resume, without the gap", async () => {
  const tasks = [{ id: "a", specialist: "agent", needs: [] }];
  const { run } = storedRun([
    [0, { type: "scheduled", scope: "", schedule: "waves", tasks, waves: [["a"]] }],
    [0, { type: "attempt_started", task: "a", basis: { prompt: "a" } }],
    [2000, { type: "run_ended", status: "interrupted" }],
    [60_000, { type: "run_resumed", options: {}, reopened: [] }],
    [63_000, { type: "attempt_ended", task: "a", output: "ok" }],
    [63_000, { type: "task_ended", task: "a", status: "done" }],
    [63_000, { type: "run_ended", status: "done" }],
  ]);
  expect((await run("show")).stdout).toMatch(/✓ a +5\.0s[\s\S]*done in 5\.0s/);
});

test("show and runs print every field, and none can steer the terminal", async () => {
  const { run, task } = everyField("\x1b[2J\r\x9b\u202e");
  const outputs = await Promise.all([run("runs"), run(["show", "stored", task]), run("show")]);
  const text = outputs[0].stdout + outputs[1].stdout + outputs[2].stdout.split("result:")[0];
  const fields =
    "name specialist prompt feedback thought tool arguments tool-output command output check-reason verdict run-reason";
  for (const field of fields.split(" ")) expect(text).toContain(`${field}:\ufffd[2J\ufffd\ufffd\ufffd`);
  for (const character of "\x1b\r\x9b\u202e") expect(text).not.toContain(character);
});
test("the next command works from where the run was started", async () => {
  const run = project({ "spec.yaml": { tasks: [{ run: "exit 1" }] }, "my files/x": "" });
  const { stderr } = await run.run(["run", "spec.yaml", "--workspace", "my files"]);
  expect(stderr).toMatch(/wavework resume \S+ --workspace 'my files'\n/);
});
