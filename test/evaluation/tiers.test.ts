import { expect, test } from "vitest";
import { call, verdicts } from "../support/answers.ts";
import { EVAL, evaluation, numberIn, PRICE, right, SPEC } from "./support.ts";

const CHECKED = { tasks: [{ id: "name", prompt: "Name {inputs.n}", check: { matches: "^label-" } }] };
const BOTH = `${EVAL} --tier fast --tier powerful`;

/** The small model is right three times in four, and otherwise says `wrong`. */
const weakWhenSmall = (wrong) => (request) =>
  request.body.model === "small" && numberIn(request) % 4 === 0 ? wrong : right(request);

test("a ladder is recommended where the check is sound, and costs what was worked out", async () => {
  const p = await evaluation({ spec: CHECKED, cases: 400, answer: weakWhenSmall("no idea") });
  const { stdout } = await p.run(BOTH);
  expect(stdout.trimEnd().split("\n").at(-1)).toBe("tier: [fast, powerful]");
  expect((await p.json("show")).recommended).toEqual(["fast", "powerful"]);

  const { variants } = await p.json(`${EVAL} --tier fast,powerful`);
  expect(variants).toMatchObject([{ tier: "fast,powerful", rate: 1 }]);
  expect(variants[0].cost_usd).toBeCloseTo(400 * PRICE.small + 100 * PRICE.large);
  expect(stdout).toMatch(new RegExp(`fast\\W+powerful .*\\$${((variants[0].cost_usd / 400) * 1000).toFixed(2)}`));
});

test("no ladder is recommended where the check passes wrong answers", async () => {
  const p = await evaluation({ spec: CHECKED, cases: 400, answer: weakWhenSmall("label-wrong") });
  expect((await p.json(BOTH)).recommended).toEqual(["powerful"]);
  expect((await p.run("show")).stdout).toMatch(/checks.*100/s);
});

test.each([
  ["a prompt that is too large", { status: 400, error: { code: "context_length_exceeded", message: "too long" } }, 3],
  ["give_up", call("give_up", { reason: "too hard" }), 4],
])("after %s, a ladder that is worked out climbs only if a real one does", async (_, reply, passed) => {
  const spec = { tasks: [{ ...CHECKED.tasks[0], specialist: "researcher" }] };
  const p = await evaluation({ spec, answer: weakWhenSmall(reply) });
  expect((await p.json(`${EVAL} --tier fast,powerful`)).variants[0].passed).toBe(passed);
  expect((await p.run(BOTH)).stdout).toMatch(new RegExp(`fast\\W+powerful +${passed}/4`));
});

test("a few cases recommend nothing", async () => {
  const p = await evaluation({ cases: 10 });
  expect((await p.json(BOTH)).recommended).toBe(null);
  expect((await p.json(`${BOTH} --margin 60`)).recommended).toEqual(["fast"]);
});

test("a ladder on the command line gives a command no retries", async () => {
  const p = await evaluation({ spec: { tasks: [{ id: "once", run: "exit 1" }] } });
  expect((await p.json("run spec.yaml -i n=1 --tier fast,powerful")).tasks.once.attempts).toBe(1);
});

test("reuse gives the same scores and costs with no call, failures too", async () => {
  const tasks = [{ ...CHECKED.tasks[0], done_when: "It is a label" }];
  let answer = weakWhenSmall("no idea");
  const spec = { tasks, expect: [{ equals: "{case.label}" }, { judge: "It is short" }] };
  const p = await evaluation({
    spec,
    answer(request) {
      if (request.format === "verdicts") return { json: { verdicts: verdicts(request) } };
      return request.format === "score" ? { json: { reason: "", pass: true } } : answer(request);
    },
  });
  const first = await p.json(`${BOTH} --reuse`);
  expect(first.variants).toMatchObject([{ passed: 3 }, { passed: 4 }]);
  answer = right;
  const second = await p.json(`${BOTH} --reuse`);
  expect([second.usage.calls, second.usage.cost_usd, second.variants]).toEqual([0, 0, first.variants]);
});

test("no repeat reuses the verdict on another", async () => {
  const spec = { tasks: [{ prompt: "Name {inputs.n}", done_when: "It is a label" }] };
  const answer = (request) => (request.format ? { json: { verdicts: verdicts(request) } } : right(request));
  const p = await evaluation({ spec, cases: 1, answer });
  const calls = async () => (await p.json(`${EVAL} --repeat 3 --reuse --concurrency 1`)).usage.calls;
  expect([await calls(), await calls()]).toEqual([6, 0]);
});

test("one spec's reuse holds for all", async () => {
  const other = { ...SPEC, reuse: true, tasks: [{ prompt: "Also Name {inputs.n}" }] };
  const p = await evaluation({ cases: 1, files: { "b.yaml": other } });
  const calls = async () => (await p.json("eval spec.yaml b.yaml --cases cases.csv")).usage.calls;
  expect([await calls(), await calls()]).toEqual([2, 0]);
});
