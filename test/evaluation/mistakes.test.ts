import { expect, test } from "vitest";
import { EVAL, evaluation, right, SPEC } from "./support.ts";

const task = (more) => ({ tasks: [{ ...SPEC.tasks[0], ...more }] });

test.each([
  [task({ prompt: "Name {inputs.n} {case.label}" }), "", "{case.label} has a value only under expect"],
  [task({ check: { equals: "{case.label}" } }), "", "{case.label} has a value only under expect"],
  [task({ expect: { equals: "x" } }), "", "expect belongs at the top level"],
  [task({ check: { judge: "It is right" } }), "", "give the task done_when"],
  [{ expect: { equals: "{{label}}" } }, "", "write {case.label}"],
  [{ expect: { judge: "It agrees with {label}" } }, "", "write {case.label}"],
  [{ expect: { run: ["grep", "{cases.label}"] } }, "", "write {case.label}"],
  [{ expect: { equals: "{case.Right Answer}" } }, "", "write {case.Right_Answer}"],
  [{ expect: { judge: "{{output}} is polite" } }, "", "is given the result"],
  [{ expect: "It is right" }, "", "- judge: CRITERIA"],
  [{ expect: { type: "equals", value: "x" } }, "", "the kind of check is the key"],
  [{ expect: { done_when: "It is right" } }, "", "write judge: CRITERIA"],
  [{ expect: { equals: "x", field: "intent" } }, "", "to score one field"],
  [{ assert: [] }, "", 'Wavework calls this "expect"'],
  [{ cases: "cases.csv" }, "", "--cases FILE"],
  [{ tier: ["fast", "powerful"] }, "", "it belongs on a task"],
  [{}, " --tier fast --tier fast", "spec.yaml on fast is given twice"],
  [{}, " ./spec.yaml", "spec.yaml is given twice"],
  [{}, " --items cases.csv", "as --cases FILE"],
  [{}, " --cases cases.csv", "only once"],
  [{}, " --baseline latest --baseline latest", "only once"],
])("%j%s is refused with advice", async (spec, more, advice) => {
  const p = await evaluation({ spec });
  expect(await p.run(EVAL + more)).toMatchObject({ code: 2, stderr: expect.stringContaining(advice) });
  expect(p.requests).toEqual([]);
});

test("a column's placeholder is refused in a later spec, which needs no expect of its own", async () => {
  const later = { ...SPEC, ...task({ prompt: "Name {inputs.n} {case.label}" }), expect: undefined };
  const p = await evaluation({ files: { "later.yaml": later } });
  expect(await p.run(`${EVAL} later.yaml`)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/later\.yaml:.*\{case.label\} has a value only under expect/),
  });
});

test("a column's placeholder needs its quotes", async () => {
  const p = await evaluation({
    files: { "bare.yaml": "tasks: [{ prompt: Hi }]\nexpect:\n  - equals: {case.label}\n" },
  });
  expect((await p.run("validate bare.yaml")).stderr).toContain('put it in quotes: "{case.label}"');
});

test("braces that mean something else stay text", async () => {
  const checks = [
    { matches: "^\\p{L}\\d{2}" },
    { run: ["awk", "{print}"] },
    { judge: `It has \`{name}\` and \${name}` },
  ];
  const files = {
    "braces.yaml": { ...SPEC, ...task({ prompt: "Name {inputs.n} {name} `{case.label}`" }), expect: checks },
    "plain.yaml": { tasks: [{ prompt: "Explain {case.label}" }] },
  };
  const p = await evaluation({ files });
  expect(await p.run("validate braces.yaml plain.yaml")).toMatchObject({ code: 0 });
});

test("where no case passes, no tier is recommended", async () => {
  const p = await evaluation({ cases: 12, answer: () => "no" });
  const { stdout } = await p.run(`${EVAL} --tier fast --tier powerful --margin 60`);
  expect(stdout).toContain("No case passed.");
  expect((await p.json("show")).recommended).toBeNull();
});

test("the latest baseline is an evaluation, and runs lists one that fell short as failed", async () => {
  const p = await evaluation({ answer: () => "no" });
  const { batch } = await p.json("fanout spec.yaml --items cases.csv --wait");
  expect((await p.run(`${EVAL} --baseline ${batch}`)).stderr).toContain("is a plain batch");
  const first = await p.json(EVAL);
  await p.run("fanout spec.yaml --items cases.csv --wait");
  const second = await p.json(`${EVAL} --baseline latest --min-pass 0.5`);
  expect(second).toMatchObject({ code: 1, notices: [`the baseline is ${first.eval}`] });
  expect(JSON.parse((await p.run("runs --json")).stdout)[0]).toMatchObject({ run: second.eval, status: "failed" });
});

test("a regression never becomes the latest baseline, and nor does an unfinished evaluation", async () => {
  let isRight = true;
  const p = await evaluation({ cases: 12, answer: (request) => (isRight ? right(request) : "no") });
  await p.run(`${EVAL} --limit 1`);
  expect((await p.run(`${EVAL} --baseline latest`)).stderr).toContain("no finished evaluation");
  const good = await p.json(EVAL);
  isRight = false;
  const worse = { code: 1, notices: [`the baseline is ${good.eval}`] };
  expect(await p.json(`${EVAL} --baseline latest`)).toMatchObject(worse);
  await p.run(`${EVAL} --limit 1`);
  expect(await p.json(`${EVAL} --baseline latest`)).toMatchObject(worse);
});
