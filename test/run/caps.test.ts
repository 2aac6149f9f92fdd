import { describe, expect, test } from "vitest";
import { longestAnswer, staged, statuses, tokensBilled, verdicts } from "../support/answers.ts";
import { latch } from "../support/model-server.ts";

const roomOf = ({ body }) => body.max_tokens ?? body.max_completion_tokens;
const many = (count, more = {}) => ({
  tasks: [{ id: "a", for_each: Array.from({ length: count }, (_, n) => n), prompt: "{item}" }],
  ...more,
});
const total = ({ usage }) => usage.input_tokens + usage.output_tokens;

/** Uses every token that it is allowed. */
const greedy = (request) => ({ text: "ok", usage: { prompt_tokens: 30, completion_tokens: roomOf(request) } });

test("a token cap is never crossed, and a resume with a higher one goes on from there", async () => {
  const p = await staged(
    many(20, { tiers: { balanced: { max_output_tokens: 200 } }, limits: { tokens: 1500 } }),
    greedy,
  );
  const stopped = await p.json("run spec.yaml");
  expect(stopped).toMatchObject({
    code: 3,
    status: "stopped",
    reason: expect.stringContaining("1500 tokens"),
    usage: { calls: 7 },
  });
  expect(total(stopped)).toBeLessThanOrEqual(1500);
  expect((await p.json("resume")).usage.calls).toBe(7);
  expect(await p.json("resume --tokens 9000")).toMatchObject({ code: 0, usage: { calls: 20 } });
});

test("a cost cap holds when no tier limits its output", async () => {
  const p = await staged(many(50, { tiers: { balanced: { price: { input: 2, output: 10 } } } }), greedy);
  const { code, usage } = await p.json("run spec.yaml --cost-usd 0.25");
  expect(code).toBe(3);
  expect(usage.cost_usd).toBeGreaterThan(0.24);
  expect(usage.cost_usd).toBeLessThanOrEqual(0.25);
});

test("calls stay parallel under a cap", async () => {
  const all = latch();
  const p = await staged(many(8, { limits: { tokens: 20_000 } }), () => {
    if (p.requests.length === 8) all.open("ok");
    return all.opened;
  });
  expect((await p.run("run spec.yaml")).code).toBe(0);
});

test("the judge is charged to the cap, and a report that it could not see is kept, not passed", async () => {
  const spec = { tasks: [{ id: "a", prompt: "a", done_when: "ok" }] };
  const p = await staged(spec, (request) => (request.format ? { json: { verdicts: verdicts(request) } } : "ok"));
  const stopped = await p.json("run spec.yaml --tokens 500");
  expect(stopped.code).toBe(3);
  expect(statuses(stopped)).toEqual({ a: "pending" });
  expect(await p.json("resume --tokens 50000")).toMatchObject({
    code: 0,
    usage: { calls: 2 },
    supervision: { calls: 1 },
  });
});

test("an answer cut off by its share of the cap is asked for again with more room, or stops the run", async () => {
  const long = (request) => (roomOf(request) < 20_000 ? { ...greedy(request), finish: "length" } : "whole");
  const p = await staged(many(1), long);
  expect(await p.json("run spec.yaml --tokens 90000")).toMatchObject({
    code: 0,
    output: ["whole"],
    tasks: { a: { attempts: 1 } },
    usage: { calls: 2 },
  });
  expect((await p.run("run spec.yaml --tokens 3000")).code).toBe(3);
});

test("time in a provider's queue doesn't count against a task's timeout", async () => {
  const p = await staged({}, async () => {
    await new Promise((resolve) => setTimeout(resolve, 400));
    return "ok";
  });
  p.write({
    "spec.yaml": many(8, { providers: { openai: { concurrency: 1 } }, limits: { timeout: 2.5, retries: 0 } }),
  });
  expect((await p.run("run spec.yaml")).code).toBe(0);
});

describe("a call that was under way when its process was killed", () => {
  const CAP = 30_000;
  const items = Array.from({ length: 40 }, (_, index) => `item ${index}`);
  const tiers = { balanced: { max_output_tokens: 1000 } };

  test.each([
    ["a run", { tiers, tasks: [{ for_each: items, prompt: "{item}" }] }, "run spec.yaml", "resume"],
    [
      "a batch",
      { tiers, inputs: { word: {} }, tasks: [{ prompt: "{inputs.word}" }] },
      "fanout spec.yaml --items rows.txt --wait",
      "resume --wait",
    ],
  ])("counts against the cap of %s", async (_, spec, start, resume) => {
    let holding = true;
    const p = await staged(spec, (request) => (holding ? new Promise(() => {}) : longestAnswer(request)), {
      "rows.txt": items.join("\n"),
    });
    const first = p.start(`${start} --tokens ${CAP}`);
    await expect.poll(() => p.requests.length, { timeout: 30_000 }).toBe(8);
    first.child.kill("SIGKILL");
    await first.ended;

    holding = false;
    expect((await p.run(resume)).code).toBe(3);
    expect(tokensBilled(p.requests)).toBeLessThanOrEqual(CAP);
    expect(p.requests.length).toBeGreaterThan(25);
  });
});

test("a call that failed with no reply takes nothing from the cap, after a resume either", async () => {
  const p = await staged({ tasks: [{ prompt: "Go." }] }, () => ({ status: 400 }));
  await p.run("run spec.yaml --tokens 100000");
  expect((await p.run("resume")).stderr).not.toContain("may have cost");
});

test("a reply that was stopped early is billed as the server counted it", async () => {
  const p = await staged({ tasks: [{ prompt: "Go." }] }, () => ({ text: "la la", finish: "repetition" }));
  expect((await p.json("run spec.yaml")).usage).toMatchObject({
    calls: p.requests.length,
    output_tokens: 5 * p.requests.length,
  });
});

test("once a subagent's own spending has used up the cap, no further task starts", async () => {
  const plugin = `export default { name: "p", apiVersion: 1, subagents: { dear: { description: "Spends.", model: false,
    run(_, { spent }) { spent({ cost_usd: 2 }); return { output: "spent" }; } } } };`;
  const tasks = [
    { specialist: "dear", prompt: "a" },
    { specialist: "dear", prompt: "{previous}" },
  ];
  const p = await staged({ plugins: ["./p.mjs"], limits: { cost_usd: 1 }, tasks }, undefined, { "p.mjs": plugin });
  expect(await p.json("run spec.yaml")).toMatchObject({ code: 3, usage: { cost_usd: 2 } });
});

test("a lone call whose answer fits the cap is not cut and stopped", async () => {
  const p = await staged({ limits: { tokens: 5000 }, tasks: [{ prompt: "write" }] }, ({ body }) => {
    const out = Math.min(3000, body.max_completion_tokens ?? body.max_tokens);
    return {
      text: "words",
      finish: out < 3000 ? "length" : "stop",
      usage: { prompt_tokens: 10, completion_tokens: out },
    };
  });
  const r = await p.json("run spec.yaml");
  expect(r.status).toBe("done");
  expect(r.usage.calls).toBe(1);
  expect(r.usage.output_tokens).toBe(3000);
});

test("the output of streams that break counts against the cap", async () => {
  let made = 0;
  const p = await staged({ limits: { tokens: 3000 }, tasks: [{ prompt: "write" }] }, ({ body }, response) => {
    const tokens = Math.min(2000, body.max_tokens ?? body.max_completion_tokens);
    made += tokens;
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.write(
      `data: ${JSON.stringify({ choices: [{ index: 0, delta: { content: "abc ".repeat(tokens) } }] })}\n\n`,
      () => setTimeout(() => response.destroy(), 20),
    );
  });
  const result = await p.json("run spec.yaml");
  expect(made).toBeGreaterThanOrEqual(2000);
  expect(made).toBeLessThanOrEqual(3000);
  expect(result.status).toBe("stopped");
  expect(result.reason).toContain("the cap of 3000 tokens");
});
