import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { evaluate, resumeBatch } from "../../dist/index.mjs";
import { project, repository } from "../support/project.ts";
import { EVAL, evaluation, isJudge, numberIn, PRICE, right, SPEC } from "./support.ts";

test("each case is scored once, and no worker hears of its label or is asked again", async () => {
  const p = await evaluation({ answer: (request) => (numberIn(request) === 2 ? "wrong" : ` ${right(request)}\n`) });
  const result = await p.json(EVAL);
  expect(result).toMatchObject({ code: 0, status: "done", eval: result.batch, recommended: null });
  expect(result.variants).toMatchObject([
    { spec: "spec.yaml", tier: null, passed: 3, total: 4, rate: 0.75, cost_usd: 4 * PRICE.middle, verdict: null },
  ]);
  expect(p.requests.map(({ text }) => text.includes("label"))).toEqual([false, false, false, false]);
  expect((await p.results())[2]).toMatchObject({ n: "2", repeat: 1, passed: false, output: "wrong" });
  expect((await p.run("show latest 3")).stdout).toMatch(/Row 3 failed.*spec\.yaml.*label-2/s);
  expect((await p.json("show")).variants).toEqual(result.variants);
});

test("run ignores expect", async () => {
  const p = await evaluation({ answer: () => "no" });
  expect(await p.json("run spec.yaml -i n=1")).toMatchObject({ code: 0, output: "no" });
});

test.each([
  ['{"b": [1, 2.0], "a": "x"}', '{"a":"x","b":[1,2]}', true],
  ['{"a": [2, 1]}', '{"a": [1, 2]}', false],
  ["1234567890123456789", "1234567890123456788", false],
  ["1234567890123456789", " 1234567890123456789 ", true],
  ["00501", "501", false],
  ["one\r\ntwo", "one\ntwo\n", true],
  ["Billing", "billing", false],
  ["{broken", "{broken", true],
])("equals: %j and %j", async (label, answer, passed) => {
  const p = await evaluation({ answer: () => answer, files: { "cases.jsonl": JSON.stringify({ n: 1, label }) } });
  expect((await p.json("eval spec.yaml --cases cases.jsonl")).variants[0].passed).toBe(Number(passed));
});

test("a plugin's own equals and judge keep their meaning", async () => {
  const check = "{ description: 'mine', run: (wanted) => ({ pass: wanted === 'mine' }) }";
  const plugin = `export default { name: "mine", apiVersion: 1, checks: { equals: ${check}, judge: ${check} } };`;
  const spec = { plugins: ["./mine.mjs"], expect: [{ equals: "mine" }, { judge: "mine" }] };
  const p = await evaluation({ spec, files: { "mine.mjs": plugin } });
  expect(await p.json(EVAL)).toMatchObject({ variants: [{ rate: 1 }], usage: { calls: 4 } });
});

test("a column may be spelt loosely, in a file as Excel saves it", async () => {
  const files = { "cases.csv": "\ufeffN;Right Answer\r\n1;label-1\r\n\r\n2;label-2\r\n" };
  const p = await evaluation({ spec: { expect: { equals: "{case.right_answer}" } }, files });
  expect((await p.json(EVAL)).variants).toMatchObject([{ passed: 2, total: 2 }]);
});

test("the first spec's expect scores every variant, each against the first", async () => {
  const variant = (prompt) => ({ ...SPEC, tasks: [{ prompt }], expect: { contains: "" } });
  const files = { "worse.yaml": variant("Badly Name {inputs.n}"), "same.yaml": variant("Also Name {inputs.n}") };
  const answer = (request) => (request.brief.startsWith("Badly") && numberIn(request) % 2 ? "no" : right(request));
  const p = await evaluation({ answer, cases: 40, files });
  const { code, variants } = await p.json("eval spec.yaml worse.yaml same.yaml --cases cases.csv");
  expect([code, variants.map(({ rate, verdict }) => [rate, verdict])]).toEqual([
    0,
    [
      [1, null],
      [0.5, "worse"],
      [1, "cant_tell"],
    ],
  ]);
  const page = p.read((await p.run("report")).stdout.trim());
  expect(page).toMatch(/Regressions: .*Case 2.*label-1.*>no</s);
});

test("repeats count as one case, and show which are flaky", async () => {
  let asked = 0;
  const p = await evaluation({ answer: (request) => (numberIn(request) === 0 && asked++ ? "no" : right(request)) });
  const { stdout } = await p.run(`${EVAL} --repeat 2 --reuse`);
  expect([p.requests.length, stdout]).toEqual([8, expect.stringMatching(/flaky/i)]);
  expect((await p.json("show")).variants).toMatchObject([{ passed: 3.5, total: 4 }]);
});

test("a run that fails fails its case", async () => {
  const spec = { tasks: [{ prompt: "Name {inputs.n}", check: { contains: "label" }, retries: 0 }] };
  const p = await evaluation({ spec, answer: (request) => (numberIn(request) ? right(request) : "no") });
  expect(await p.json(EVAL)).toMatchObject({ code: 0, variants: [{ passed: 3, total: 4 }] });
  expect((await p.results())[0]).toMatchObject({
    passed: false,
    output: "no",
    reason: expect.stringMatching(/^the run failed/),
  });
});

test.each([
  ["0.75", 0],
  ["76%", 1],
  ["80", 1],
])("--min-pass %s exits %i at three in four", async (share, code) => {
  const p = await evaluation({ answer: (request) => (numberIn(request) ? right(request) : "no") });
  expect(await p.json(`${EVAL} --min-pass ${share}`)).toMatchObject({ code, status: code ? "failed" : "done" });
});

test("a baseline's cases are found by their values, and only a real loss exits 1", async () => {
  let isRight = (n) => n < 20;
  const p = await evaluation({ cases: 40, answer: (request) => (isRight(numberIn(request)) ? right(request) : "no") });
  const { eval: before } = await p.json(EVAL);
  const [, ...rows] = p.read("cases.csv").trim().split("\n");
  p.write({ "cases.csv": ["n,label", "99,label-99", ...rows.slice(0, 20).reverse()].join("\n") });
  isRight = () => true;
  expect(await p.json(`${EVAL} --baseline ${before}`)).toMatchObject({
    code: 0,
    variants: [{ baseline_verdict: "cant_tell" }],
    notices: [expect.stringContaining("only 20 of the 21 cases")],
  });
  isRight = (n) => n < 5;
  expect(await p.json(`${EVAL} --baseline latest`)).toMatchObject({
    code: 1,
    variants: [{ baseline_verdict: "worse" }],
  });

  p.write({ "cases.csv": "n,label\n77,label-77\n" });
  const { length } = p.requests;
  expect(await p.run(`${EVAL} --baseline latest`)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("none of these"),
  });
  expect([p.requests.length, readdirSync(p.path(".wavework/batches")).length]).toEqual([length, 3]);
});

const NO_MODEL = { status: 404, error: { code: "model_not_found", message: "no such model" } };
const JUDGED = { expect: [{ judge: "It says {case.label}" }, { contains: "label" }] };

test("the judge has one tier, comes after the checks, and is not counted in a variant's cost", async () => {
  const answer = (request) => {
    if (isJudge(request)) return { json: { reason: "so it is", pass: !request.brief.includes("says label-1") } };
    return numberIn(request) ? right(request) : "no";
  };
  const p = await evaluation({ spec: JUDGED, answer });
  const { variants } = await p.json(`${EVAL} --tier fast --tier powerful`);
  expect(variants).toMatchObject([
    { tier: "fast", passed: 2, cost_usd: 4 * PRICE.small },
    { tier: "powerful", passed: 2, cost_usd: 4 * PRICE.large },
  ]);
  expect(p.named("score").map(({ body }) => body.model)).toEqual(Array(6).fill("middle"));
  expect(p.named("score")[0].text).not.toContain("Name ");
});

test.each([
  ["an unreadable verdict", "Looks fine to me."],
  ["a refused request", { status: 400 }],
])("%s leaves its case unscored, and a resume asks the judge alone", async (_, bad) => {
  let isBad = true;
  const answer = (request) => {
    if (!isJudge(request)) return right(request);
    return isBad && request.brief.includes("says label-1") ? bad : { json: { reason: "", pass: true } };
  };
  const p = await evaluation({ spec: { expect: [{ judge: "It is short" }, ...JUDGED.expect] }, answer });
  expect(await p.json(EVAL)).toMatchObject({ code: 3, status: "stopped", variants: [{ passed: 3, total: 3 }] });
  isBad = false;
  p.requests.length = 0;
  expect(await p.json("resume")).toMatchObject({
    code: 0,
    variants: [{ passed: 4, total: 4, cost_usd: 4 * PRICE.middle }],
  });
  expect(p.requests.map(isJudge)).toEqual([true]);
});

test("a judge's model cannot change midway, and its unreadable verdict is not reused", async () => {
  let verdict = "Looks fine to me.";
  const p = await evaluation({ spec: JUDGED, cases: 1, answer: (each) => (isJudge(each) ? verdict : right(each)) });
  const again = () => p.json(`${EVAL} --tier fast --reuse`);
  expect((await again()).code).toBe(3);
  verdict = { json: { reason: "", pass: true } };
  p.write({ "spec.yaml": { ...SPEC, ...JUDGED, tiers: { ...SPEC.tiers, balanced: { model: "other" } } } });
  expect(await p.run("resume")).toMatchObject({ code: 2, stderr: expect.stringContaining("has changed since") });
  p.write({ "spec.yaml": { ...SPEC, ...JUDGED } });
  expect([(await p.json("resume")).code, (await again()).code]).toEqual([0, 0]);
});

test("a check that crashes leaves its case unscored", async () => {
  const plugin = `export default { name: "p", apiVersion: 1, checks: { odd: { description: "", run() { throw Error("no") } } } };`;
  const p = await evaluation({ spec: { plugins: ["./p.mjs"], expect: { odd: 1 } }, files: { "p.mjs": plugin } });
  expect(await p.json(EVAL)).toMatchObject({ code: 3, variants: [{ total: 0, rate: null }] });
});

test.each([
  ["an outage", NO_MODEL],
  ["a server's error", { status: 500, headers: { "retry-after-ms": "1" } }],
])("%s is no failed case, and leaves the evaluation unfinished", async (_, fault) => {
  let isDown = true;
  const p = await evaluation({ answer: (request) => (isDown && numberIn(request) === 3 ? fault : right(request)) });
  const first = await p.json(`${EVAL} --concurrency 1 --min-pass 1`);
  expect(first).toMatchObject({ code: 3, status: "stopped", variants: [{ passed: 3, total: 3 }] });
  isDown = false;
  expect(await p.json("resume")).toMatchObject({ code: 0, variants: [{ passed: 4 }], usage: { calls: 4 } });
});

test("an outage is no allowed failure, and a resume gives no task more tries", async () => {
  let isDown = true;
  const tasks = [
    { id: "weak", prompt: "Guess", tier: "fast", check: { contains: "never" }, retries: 0 },
    { id: "name", prompt: "Name {inputs.n}", allow_failure: true },
  ];
  const answer = (request) => (request.brief.includes("Guess") ? "no" : isDown ? NO_MODEL : right(request));
  const alone = await evaluation({ spec: { tasks: tasks.slice(1) }, cases: 1, answer });
  const both = await evaluation({ spec: { tasks }, cases: 1, answer });
  for (const p of [alone, both]) expect(await p.json(EVAL)).toMatchObject({ code: 3, variants: [{ total: 0 }] });
  isDown = false;
  expect(await alone.json("resume")).toMatchObject({ code: 0, variants: [{ passed: 1 }] });
  expect(await both.json("resume")).toMatchObject({ code: 0, variants: [{ passed: 0, total: 1 }] });
  expect(both.requests.filter(({ brief }) => brief.includes("Guess"))).toHaveLength(1);
});

test("a cap holds over all variants, and a resume takes a higher one but no edited spec", async () => {
  const capped = { ...SPEC, limits: { tokens: 9000 } };
  const answer = (request) => ({ text: right(request), usage: { prompt_tokens: 10, completion_tokens: 990 } });
  const p = await evaluation({ cases: 10, answer, files: { "b.yaml": capped } });
  const first = await p.json("eval spec.yaml b.yaml --cases cases.csv --concurrency 1");
  expect(first.code).toBe(3);
  expect(p.requests.length).toBeLessThanOrEqual(9);

  for (const edit of [{ tasks: [{ prompt: "Now Name {inputs.n}" }] }, { expect: { contains: "l" } }]) {
    p.write({ "spec.yaml": { ...SPEC, ...edit } });
    expect(await p.run("resume")).toMatchObject({ code: 2, stderr: expect.stringContaining("has changed since") });
  }
  p.write({ "spec.yaml": SPEC, "b.yaml": SPEC });
  for (const flags of ["--model other", "--tier fast", "--batch-api"])
    expect((await p.run(`resume ${flags}`)).code).toBe(2);
  expect(await p.json("resume")).toMatchObject({ code: 0, variants: [{ passed: 10 }, { passed: 10 }] });
  expect(p.requests).toHaveLength(20);
});

test("a secret that only a later spec lists is hidden in every variant's scores", async () => {
  const env = { PHRASE: "a-long-private-phrase" };
  const files = { "cases.csv": `n,label\n1,${env.PHRASE}\n`, "b.yaml": { ...SPEC, secrets: ["PHRASE"] } };
  const p = await evaluation({ files });
  await p.run("eval spec.yaml b.yaml --cases cases.csv", { env });
  const results = await p.results();
  expect(results.map(({ reason }) => reason.includes("[redacted]"))).toEqual([true, true]);
  expect(JSON.stringify(results)).not.toContain(env.PHRASE);
});

test("--limit counts cases", async () => {
  const p = await evaluation();
  const { code, variants } = await p.json(`${EVAL} --tier fast --tier powerful --repeat 2 --limit 3`);
  expect([code, p.requests.length, variants.map(({ total }) => total)]).toEqual([3, 12, [3, 3]]);
});

test.each([
  [{ expect: undefined }, {}, "", "has no expect"],
  [{ expect: { equals: "{case.lable}" } }, {}, "", 'cases.csv:2: there is no column "lable"'],
  [{ expect: { equals: "{tasks.name.output}" } }, {}, "", "has no value under expect"],
  [{ expect: { equals: "{{ case.label }}" } }, {}, "", "write {case.label}"],
  [{ tasks: [{ id: "case", prompt: "Go" }, { prompt: "{case.output}" }] }, {}, "", "write {tasks.case.output}"],
  [{ expect: { run: "grep {case.label}" } }, {}, "", "takes no placeholders"],
  [{ expect: { judge: 3 } }, {}, "", "takes the criteria"],
  [{ expect: { judge: "x", tier: "huge" } }, {}, "", 'unknown tier "huge"'],
  [
    { expect: { judge: "x", tier: "far" }, tiers: { far: { model: "m", provider: "anthropic" } } },
    {},
    "",
    "ANTHROPIC_API_KEY",
  ],
  [{}, { "cases.csv": "n,label\n1,a\n2, \n" }, "", "cases.csv:3: this case has no value for {case.label}"],
  [{}, { "cases.csv": "label\na\n" }, "", 'no column for "n"'],
  [{}, { "b.yaml": { ...SPEC, inputs: { n: { type: "number" } } } }, " b.yaml", "inputs differ"],
  [{ tasks: [{ run: "touch made", sandbox: false }] }, {}, "", "says sandbox: false"],
  [{ tasks: [{ specialist: "approval", prompt: "Go?" }] }, {}, "", "cannot wait for an approval"],
  [{}, {}, " --tier fast,huge", 'unknown tier "huge"'],
  [{}, {}, " --margin 0.5", "write 0.5% or 50%"],
  [{}, {}, " --min-pass high", "must be a share"],
  [{}, {}, " --repeat 101", "up to 100 times"],
  [{}, {}, " --baseline latest", "there is no finished evaluation"],
])("%j with %j%s is refused before anything is spent", async (spec, files, more, message) => {
  const p = await evaluation({ spec, files });
  expect(await p.run(EVAL + more)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  const stored = existsSync(p.path(".wavework/batches")) ? readdirSync(p.path(".wavework/batches")) : [];
  expect([p.requests, stored]).toEqual([[], []]);
});

test("a program evaluates and resumes, and is told of a wrong option", async () => {
  const p = await evaluation();
  const options = { workspace: p.dir, env: p.env };
  const asked = { ...options, cases: p.path("cases.csv"), tiers: ["fast"] };
  const first = await evaluate(p.path("spec.yaml"), { ...asked, limit: 1 });
  expect(first).toMatchObject({ status: "stopped", variants: [{ tier: "fast", total: 1 }] });
  expect(await resumeBatch(first.eval, options)).toMatchObject({ status: "done", variants: [{ passed: 4 }] });
  await expect(evaluate("spec.yaml", { ...asked, margin: 2 })).rejects.toThrow("a share from 0 to 1");
  await expect(evaluate([], asked)).rejects.toThrow("path of a spec file");
});

test("the example runs on its scripted reply, which is right for a quarter of its cases", async () => {
  const example = join(repository, "specs/intent");
  const args = ["eval", `${example}.yaml`, "--cases", `${example}.cases.csv`, "--replies", `${example}.replies.yaml`];
  expect(await project().json(args)).toMatchObject({ code: 0, scripted: true, variants: [{ passed: 5, total: 20 }] });
});

test("report with no id is of an evaluation that is newer than the last run", async () => {
  const p = await evaluation({ cases: 1 });
  await p.run("run spec.yaml -i n=1");
  const { eval: id } = await p.json(EVAL);
  expect((await p.run("report")).stdout).toContain(id);
  const { run } = await p.json("run spec.yaml -i n=1");
  const { batch } = await p.json("fanout spec.yaml --items cases.csv --wait");
  expect(await p.run("report")).toMatchObject({
    stdout: expect.stringContaining(run),
    stderr: expect.stringContaining(`wavework report ${batch}`),
  });
  expect((await p.run(`report ${run}`)).stderr).toBe("");
  p.write({ [`.wavework/batches/${batch}/batch.json`]: "damaged" });
  expect((await p.run("report")).stdout).toContain(run);
});
