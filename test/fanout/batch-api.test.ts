// `fanout --batch-api`, against a server that bills by the vendors' documented rules.
import { rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { billOf, PRICE } from "../../bench/support/billing/bill.mjs";
import { VENDORS } from "../../bench/support/billing/server.mjs";
import { samples } from "../material/support.ts";
import { billingServer } from "../support/billing.ts";
import { latch } from "../support/model-server.ts";
import { batchProject, FANOUT, ONE_TASK, TWO_TASKS, until, words } from "./support.ts";

const SEND = `${FANOUT} --batch-api --wait`;
const RESUME = "resume --wait";
const GUIDE = "Keep each line short, and name its subject.\n".repeat(500);
const GUIDED = { ...ONE_TASK, tasks: [{ prompt: `${GUIDE}\nsay {inputs.word}` }] };
const never = new Promise(() => {});
const echo = ({ users }) => `<${users.trim().split("\n").at(-1)}>`;

async function setUp(vendor, { spec = ONE_TASK, rows = 3, reply = echo, tier, ...batch } = {}) {
  const server = await billingServer(reply, { batch });
  const settings = server.settings(vendor, tier);
  const here = batchProject({ spec: { ...settings, ...spec }, rows });
  return {
    ...here,
    server,
    settings,
    sizes: () => server.batches.map(({ requests }) => requests.length),
    /** Starts the batch, and kills its process once the server has a round. */
    async killed() {
      const { child, ended } = here.start(SEND);
      await until(() => server.batches.length);
      child.kill("SIGKILL");
      return ended;
    },
    async expectAllDone(result) {
      expect(result).toMatchObject({ code: 0, rows: { done: rows } });
      expect(result.usage.cost_usd / server.cost()).toBeCloseTo(1, 6);
      if (spec !== ONE_TASK || reply !== echo) return;
      expect((await here.results()).map(({ output }) => output)).toEqual(words(rows).map((word) => `<say ${word}>`));
      expect(server.calls).toHaveLength(rows);
    },
  };
}

/** Makes the journalled intents an hour older. */
function age(p) {
  const file = `${p.folder()}/rounds.jsonl`;
  p.write({ [file]: p.read(file).replace(/"at":(\d+)/g, (_, at) => `"at":${at - 3_600_000}`) });
}

describe.each(VENDORS)("on %s", (vendor) => {
  test("all rows go in one round for each step, at half price, outside concurrency", async () => {
    const p = await setUp(vendor, { spec: TWO_TASKS, rows: 30 });
    const result = await p.json(`${SEND} --concurrency 2`);
    await p.expectAllDone(result);
    expect(result.notices).toEqual([]);
    expect(p.sizes()).toEqual([30, 30]);
    expect(new Set(p.server.calls.map(({ rate }) => rate))).toEqual(new Set([0.5]));
    expect((await p.results())[17].output).toBe("<again <say w17>>");
  });

  test("a long list of items goes in one round", async () => {
    const spec = { ...ONE_TASK, tasks: [{ for_each: words(300), prompt: "say {inputs.word} {item}" }] };
    const p = await setUp(vendor, { spec, rows: 2 });
    await p.expectAllDone(await p.json(`${SEND} --concurrency 2`));
    expect(p.sizes()).toEqual([600]);
  });

  test("large images are spread over rounds by their bytes", async () => {
    const spec = { ...ONE_TASK, tasks: [{ attach: "big.png", prompt: "say {inputs.word}" }] };
    const p = await setUp(vendor, { spec, rows: 5, reply: () => "ok" });
    p.write({ "big.png": Buffer.concat([samples["courier.png"], Buffer.alloc(13e6)]) });
    expect(await p.json(SEND)).toMatchObject({ code: 0, rows: { done: 5 } });
    // One call goes ahead, to write the cache.
    expect(p.sizes()).toEqual([3, 1]);
  });

  test("--limit sends only a sample, and resume sends the rest", async () => {
    const p = await setUp(vendor);
    expect((await p.run(`${SEND} --limit 1`)).code).toBe(3);
    await p.expectAllDone(await p.json(RESUME));
    expect(p.sizes()).toEqual([1, 2]);
  });

  test("a tool loop takes a round for each turn, and keeps its signed thinking", async () => {
    const spec = { ...ONE_TASK, tasks: [{ specialist: "researcher", prompt: "look up {inputs.word}" }] };
    const reply = ({ results }) =>
      results.length ? "Read." : { tools: [{ name: "read", input: { path: "rows.txt" } }] };
    const p = await setUp(vendor, { spec, reply, rows: 2 });
    await p.expectAllDone(await p.json(SEND));
    expect(p.sizes()).toEqual([2, 2]);
  });

  test("200 rows that share a guide send one call live, and cost a tenth of what they would with no cache or batch", async () => {
    const p = await setUp(vendor, { spec: GUIDED, rows: 200 });
    const result = await p.json(SEND);
    await p.expectAllDone(result);
    expect(p.sizes()).toEqual([199]);
    const { input_tokens, output_tokens } = result.usage;
    const plain = (input_tokens * PRICE.input + output_tokens * PRICE.output) / 1e6;
    expect(plain / p.server.cost()).toBeGreaterThan(10);
  });

  test("it says what a lapsed cache would cost, which is what the server then bills", async () => {
    const p = await setUp(vendor, { spec: GUIDED, rows: 20, run: () => p.server.lapse() });
    const result = await p.json(SEND);
    await p.expectAllDone(result);
    const [, warned] = /cache lapses .* 19 calls, they could cost about \$([\d.]+)/.exec(result.notices.join());
    expect(warned / billOf(p.server.calls.slice(1))).toBeCloseTo(1.1, 0.5);
  });

  test("only what expired or failed is sent again", async () => {
    const p = await setUp(vendor, {
      rows: 4,
      run: ({ id }) => (id === "batch_1" ? ["done", "expired", "errored"] : []),
    });
    await p.expectAllDone(await p.json(SEND));
    expect(p.sizes()).toEqual([4, 2]);
  });

  test("cancel reaches the provider and keeps the finished rows, and a resume sends the rest", async () => {
    const run = ({ id, cancelled }) =>
      id === "batch_1" ? cancelled.then(() => ["cancelled", "done", "cancelled"]) : [];
    const p = await setUp(vendor, { run });
    await p.detach(`${FANOUT} --batch-api`);
    await until(() => p.server.batches.length);
    await p.run("cancel");
    expect(await p.ended()).toMatchObject({ status: "stopped", rows: { done: 1, pending: 2 }, usage: { calls: 1 } });
    await p.expectAllDone(await p.json(RESUME));
    expect(p.sizes()).toEqual([3, 2]);
  });

  test("a round that is cancelled at the provider stops the batch", async () => {
    const p = await setUp(vendor, { run: (batch) => batch.cancel() ?? ["cancelled"] });
    expect(await p.json(SEND)).toMatchObject({ code: 3, rows: { done: 2, pending: 1 } });
    expect(p.sizes()).toEqual([3]);
  });

  test.each([
    ["kill -9 before the provider has named the round", "SIGKILL", true],
    ["kill -9 while the round waits", "SIGKILL", false],
    ["Ctrl-C", "SIGINT", false],
  ])("after %s, a resume collects it and sends nothing twice", async (_, signal, isUnnamed) => {
    const gate = latch();
    const p = await setUp(vendor, { run: () => gate.opened, accept: () => (isUnnamed ? never : undefined) });
    const { child, ended } = p.start(SEND);
    await until(() => p.server.batches.length && (isUnnamed || p.stored().includes('"sent"')));
    child.kill(signal);
    const left = /Still with the provider: 3 calls.*`resume` collects/;
    const { stderr } = await ended;
    if (signal === "SIGINT") expect(stderr).toMatch(left);
    expect((await p.run("show")).stdout).toMatch(left);
    expect(await p.run("cancel")).toMatchObject({ code: 2, stderr: expect.stringContaining("nothing was cancelled") });

    // Others' batches of the same size come later, and fill the first page of the list.
    const [ours] = p.server.batches;
    const others = { ...ours, metadata: {}, results: [{ custom_id: "other_0", fate: "expired" }] };
    p.server.batches.push({ ...others, id: "other_1" }, { ...others, id: "other_2" });
    const resumed = p.start(`${RESUME} --json`);
    await until(async () => (await p.json("show")).status === "running");
    gate.open();
    const { code, stdout } = await resumed.ended;
    await p.expectAllDone({ code, ...JSON.parse(stdout) });
    expect(p.server.batches).toHaveLength(3);
  });

  test("a round that the provider doesn't list stops a resume, until it is too old to appear", async () => {
    const isFirst = (batch) => !p.server.wasEmptied && batch;
    const p = await setUp(vendor, {
      run: (b) => (isFirst(b) ? never : []),
      accept: (b) => (isFirst(b) ? never : undefined),
    });
    await p.killed();
    p.server.batches.length = 0;
    p.server.wasEmptied = true;
    expect(await p.json(RESUME)).toMatchObject({ code: 3, reason: expect.stringContaining("doesn't list them") });
    expect(p.sizes()).toEqual([]);
    age(p);
    await p.expectAllDone(await p.json(RESUME));
  });

  test("a round that was taken, though its sending ended in a server's error, is not sent again", async () => {
    const p = await setUp(vendor, { accept: () => 500 });
    await p.expectAllDone(await p.json(SEND));
    expect(p.sizes()).toEqual([3]);
  });

  test("a cap holds over all rounds", async () => {
    const p = await setUp(vendor, { rows: 20, tier: { max_output_tokens: 100 }, reply: () => "word".repeat(100) });
    expect(await p.json(`${SEND} --cost-usd 0.005`)).toMatchObject({ code: 3, status: "stopped" });
    expect(p.server.cost()).toBeGreaterThan(0.002);
    expect(p.server.cost()).toBeLessThan(0.005);
    await p.expectAllDone(await p.json(`${RESUME} --cost-usd 1`));
    expect(p.server.calls).toHaveLength(20);
  });
});

test("under a cap that covers a few calls at a time, the call ahead is still made first", async () => {
  const p = await setUp("openai", { spec: GUIDED, rows: 12 });
  await p.expectAllDone(await p.json(`${SEND} --cost-usd 0.5`));
  expect(p.sizes().length).toBeGreaterThan(1);
  expect(p.server.calls.filter(({ used }) => used.written)).toMatchObject([{ rate: 1 }]);
});

test("a call ahead that fails is replaced", async () => {
  function reply(call) {
    if (call.users.endsWith("w0")) throw new Error("Your input exceeds the context window.");
    return "ok";
  }
  const p = await setUp("openai", { spec: GUIDED, rows: 6, reply });
  expect(await p.json(SEND)).toMatchObject({ rows: { done: 5, failed: 1 } });
  expect(p.server.calls.filter(({ used }) => used.written)).toMatchObject([{ rate: 1 }]);
});

test("a result that cannot be read is asked for again", async () => {
  function accept(batch) {
    if (batch.id === "batch_1") batch.results = [{ custom_id: batch.requests[1].custom_id, reply: { output: 7 } }];
  }
  const p = await setUp("openai", { accept, run: ({ id }) => (id === "batch_1" ? never : []) });
  await p.expectAllDone(await p.json(SEND));
});

test("a queued call is outside its timeout", async () => {
  const run = () => new Promise((resolve) => setTimeout(resolve, 1500));
  const p = await setUp("openai", { spec: { ...ONE_TASK, limits: { timeout: "1s", retries: 0 } }, run });
  await p.expectAllDone(await p.json(SEND));
});

test("a round that is over the account's limit on queued tokens is halved", async () => {
  function run(batch) {
    if (batch.requests.length > 2) batch.failure = { code: "token_limit_exceeded", message: "Enqueued token limit." };
  }
  const p = await setUp("openai", { rows: 4, run });
  await p.expectAllDone(await p.json(SEND));
  expect(p.sizes()).toEqual([4, 2, 2]);
});

test("rounds grow again once a full queue has room, and a single call that it refuses goes live", async () => {
  function run(batch) {
    if (p.server.batches.length <= 4)
      batch.failure = { code: "token_limit_exceeded", message: "Enqueued token limit." };
  }
  const p = await setUp("openai", { rows: 8, run });
  await p.expectAllDone(await p.json(SEND));
  expect(p.sizes()).toEqual([8, 4, 2, 1, 1, 2, 4]);
});

test("a call ahead that hangs doesn't keep the round from going", { timeout: 90_000 }, async () => {
  const reply = (call) => (call.users.endsWith("w0") ? until(() => p.server.batches.length).then(() => "ok") : "ok");
  const p = await setUp("openai", { spec: GUIDED, rows: 6, reply });
  expect(await p.json(SEND)).toMatchObject({ rows: { done: 6 } });
});

test.each([
  [429, { code: 0, rows: { done: 3 } }, [3, 3]],
  [404, { code: 1, reason: expect.stringContaining("batch service"), rows: { pending: 3 } }, [3]],
])("a round that is refused with %i is sent again only if that could help", async (status, result, sizes) => {
  const isFirst = ({ id }) => id === "batch_1";
  const p = await setUp("anthropic", {
    run: (b) => (isFirst(b) ? never : []),
    accept: (b) => (isFirst(b) ? status : undefined),
  });
  expect(await p.json(SEND)).toMatchObject(result);
  expect(p.sizes()).toEqual(sizes);
});

test("when the service refuses a part of every request, one live call finds that out for the others", async () => {
  function reply(call) {
    if (call.body.prompt_cache_options) throw new Error("Unknown parameter: prompt_cache_options.");
    return echo(call);
  }
  const p = await setUp("openai", { rows: 4, reply });
  await p.expectAllDone(await p.json(SEND));
  expect(p.server.calls.map(({ rate }) => rate)).toEqual([1, 0.5, 0.5, 0.5]);
});

describe("after a kill", () => {
  const HELD = { tier: { max_output_tokens: 100 }, reply: () => "word".repeat(100) };
  const unnamed = ({ id }) => (id === "batch_1" ? never : undefined);

  test("replies to a prompt that has since been edited are not used, but are counted", async () => {
    const p = await setUp("openai", { reply: (call) => echo(call), accept: unnamed });
    await p.killed();
    p.write({ "spec.yaml": { ...p.settings, ...ONE_TASK, tasks: [{ prompt: "shout {inputs.word}" }] } });
    await p.expectAllDone(await p.json(RESUME));
    expect((await p.results())[0].output).toBe("<shout w0>");
  });

  test("they are counted if the row then fails, too", async () => {
    const p = await setUp("openai", { accept: unnamed });
    await p.killed();
    p.write({
      "spec.yaml": { ...p.settings, ...ONE_TASK, tasks: [{ prompt: "no", retries: 0, check: { contains: "z" } }] },
    });
    expect((await p.json(RESUME)).usage.cost_usd / p.server.cost()).toBeCloseTo(1, 6);
  });

  test("a collected reply that a cap may have cut off is asked for again, and uses no retry", async () => {
    const reply = { status: "incomplete", incomplete_details: { reason: "max_output_tokens" }, output: [] };
    function accept(batch) {
      if (batch.id === "batch_1") batch.results = batch.requests.map(({ custom_id }) => ({ custom_id, reply }));
      return unnamed(batch);
    }
    const spec = { ...ONE_TASK, limits: { retries: 0, cost_usd: 9 } };
    const p = await setUp("openai", { spec, accept, run: ({ id }) => (id === "batch_1" ? never : []) });
    await p.killed();
    expect(await p.json(RESUME)).toMatchObject({ rows: { done: 3 } });
  });

  // Each call costs about $0.0005, and one of the second step needs room for about $0.0022.
  test.each([
    ["counts against the cap", 0.0025, { code: 3, usage: { calls: 3 } }],
    ["counts only once", 0.0065, { code: 0, usage: { calls: 6 } }],
  ])("what was sent %s", async (_, cap, result) => {
    const p = await setUp("openai", { ...HELD, spec: TWO_TASKS, accept: unnamed });
    await p.killed();
    expect(await p.json(`${RESUME} --cost-usd ${cap}`)).toMatchObject(result);
  });

  test("a resume with another model, or a damaged record, is refused", async () => {
    const p = await setUp("openai", { accept: unnamed, run: unnamed });
    await p.killed();
    expect(await p.run(`${RESUME} --model other`)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("still with"),
    });
    p.write({ [`${p.folder()}/rounds.jsonl`]: "{}\n" });
    expect(await p.run(RESUME)).toMatchObject({ code: 2, stderr: expect.stringContaining("damaged at line 1") });
    rmSync(p.path(`${p.folder()}/rounds.jsonl`));
    await p.expectAllDone(await p.json(RESUME));
  });
});

test.each([
  ["another provider", { type: "openai-compatible" }, "", 'there is none for provider "billed"'],
  ["Chat Completions", { type: "openai", api: "chat" }, "", "api: responses"],
  ["a queue", { type: "anthropic" }, " --queue redis://127.0.0.1:1", "cannot be used with --queue"],
])("the flag is refused with %s", async (_, provider, flags, message) => {
  const p = await setUp("openai");
  p.write({
    "spec.yaml": { ...p.settings, ...ONE_TASK, providers: { billed: { ...provider, base_url: p.server.url } } },
  });
  expect(await p.run(SEND + flags)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(p.server.calls).toEqual([]);
});
