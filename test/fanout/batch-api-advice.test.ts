// What `--batch-api` marks for the cache, what it tells the user, and how it goes with other features.
import { expect, test } from "vitest";
import { modelFor } from "../../bench/support/bill/model.mjs";
import { VENDORS } from "../../bench/support/billing/server.mjs";
import { billingServer } from "../support/billing.ts";
import { latch } from "../support/model-server.ts";
import { project } from "../support/project.ts";
import { batchProject, FANOUT, ONE_TASK, until } from "./support.ts";

const SEND = `${FANOUT} --batch-api --wait`;
const GUIDE = "Keep each line short, and name its subject.\n".repeat(500);
const GUIDED = { ...ONE_TASK, tasks: [{ prompt: `${GUIDE}\nsay {inputs.word}` }] };
const PAGES = { "rows.txt": ["a", "b", "c"].map((word) => `${word} is a word. `.repeat(1500)).join("\n") };

async function setUp(
  spec,
  { vendor = "openai", rows = 3, files = {}, reply = (_call): unknown => "ok", ...batch } = {},
) {
  const server = await billingServer(reply, { batch });
  const settings = server.settings(vendor);
  const here = batchProject({ spec: { ...settings, ...spec }, rows, files });
  const count = (kind) => server.calls.filter(({ used }) => used[kind]).length;
  return { ...here, server, settings, count, sizes: () => server.batches.map(({ requests }) => requests.length) };
}

const ask = (id, needs = [], start = "") => ({
  id,
  needs,
  prompt: `${start}{inputs.word}\nQuestion ${id} ${needs.map((name) => `{tasks.${name}.output}`)}`,
});

test.each(VENDORS)("on %s, two calls of a round don't both write the start that they share", async (vendor) => {
  const p = await setUp({ ...ONE_TASK, tasks: [ask("x"), ask("y")] }, { vendor, files: PAGES });
  expect(await p.json(SEND)).toMatchObject({ code: 0 });
  expect([p.sizes(), p.count("written")]).toEqual([[6], 0]);
});

test("they still read the shorter start that a live call wrote", async () => {
  const p = await setUp({ ...ONE_TASK, tasks: [ask("x", [], GUIDE), ask("y", [], GUIDE)] }, { files: PAGES });
  await p.json(SEND);
  expect([p.sizes(), p.count("written"), p.count("read")]).toEqual([[5], 1, 5]);
});

test("a start is written for a later round to read", async () => {
  const p = await setUp({ ...ONE_TASK, tasks: [ask("x"), ask("y", ["x"]), ask("z", ["x"])] }, { files: PAGES });
  await p.json(SEND);
  expect([p.sizes(), p.count("written"), p.count("read")]).toEqual([[3, 6], 3, 6]);
});

test("a round that is out has no time left, is named by a new batch, and is collected before going on live", async () => {
  const gate = latch();
  const spec = { ...ONE_TASK, tasks: [...GUIDED.tasks] };
  const p = await setUp(spec, {
    rows: 4,
    run: ({ id }) => (id === "batch_1" ? gate.opened.then(() => ["expired"]) : []),
  });
  const { child, ended } = p.start(SEND);
  await until(() => p.server.batches.length);
  expect(await p.json("show")).toMatchObject({ status: "running", rows: { done: 1 }, seconds_left: null });
  child.kill("SIGKILL");
  await ended;
  const { batch } = await p.json("show");
  expect((await p.run(SEND)).stderr).toContain(`has calls with the provider (3): \`wavework resume ${batch}\``);

  const before = p.server.calls.length;
  gate.open();
  const result = await p.json(`resume ${batch} --wait --no-batch-api`);
  expect(result).toMatchObject({ code: 0, notices: [expect.stringContaining("ended the calls sent earlier (3)")] });
  expect(p.server.calls.slice(before).map(({ rate }) => rate)).toEqual([0.5, 0.5, 1]);
  expect((await p.run(`show ${batch}`)).stdout).not.toContain("Still with");
});

test("plan prices at half, and it and fanout warn of a lapsed cache beforehand", async () => {
  const p = await setUp(GUIDED);
  const [live, batched] = [await p.run("plan spec.yaml"), await p.run("plan spec.yaml --batch-api")];
  const costIn = ({ stdout }) => Number(/Roughly \$([\d.]+)/.exec(stdout)?.[1]);
  expect(costIn(batched) / costIn(live)).toBeCloseTo(0.5, 1);
  expect(live.stdout).not.toContain("lapses");
  expect(batched.stdout).toMatch(/lapses .* a row's calls/);
  expect((await p.run(SEND)).stderr).toMatch(/^note: .* lapses .* a row's calls/);
});

test.each([
  ["quoted", { prompt: "Sum up {tasks.c.output}" }, true],
  ["handed on", { prompt: "Sum it up", needs: "c" }, true],
  ["not used", { prompt: "Say hello", needs: [] }, false],
])("plan's cost is a lower bound or not, when a command's output is %s", async (_, task, isUnsized) => {
  const p = await setUp({
    tasks: [
      { id: "c", run: "cat rows.txt" },
      { id: "a", ...task },
    ],
  });
  const { stdout } = await p.run("plan spec.yaml");
  expect(stdout).toMatch(isUnsized ? /At least \$.*\na is given a command's output/ : /Roughly \$/);
});

test("a cap that has no room for a call, or makes rounds small, says what would do", async () => {
  const p = await setUp(GUIDED, { rows: 12 });
  const stopped = await p.json(`${SEND} --cost-usd 0.01`);
  expect(stopped.notices.join()).toMatch(/one call needs room .* about \$0\.\d+/);
  const { notices } = await p.json("resume --wait --cost-usd 0.5");
  const [, room] = /the cap let only \d+ of 11 calls .* about \$([\d.]+)/.exec(notices.join()) ?? [];
  const again = await p.json(`${SEND} --cost-usd ${Number(room) * 1.2}`);
  expect(again.notices.join()).not.toContain("the cap");
  expect(p.sizes().at(-1)).toBe(11);
});

test("with reuse, a second batch sends nothing", async () => {
  const p = await setUp({ ...ONE_TASK, reuse: true });
  await p.json(SEND);
  expect(await p.json(SEND)).toMatchObject({ code: 0, usage: { calls: 0, reused: 3 } });
  expect(p.sizes()).toEqual([3]);
});

test("a ladder climbs in a round of its own", async () => {
  const reply = ({ body, users }) => (body.model === "low" && users.includes("w1") ? "no" : "ok");
  const p = await setUp(ONE_TASK, { reply });
  const [tier] = Object.values<object>(p.settings.tiers);
  const tiers = { ...p.settings.tiers, fast: { ...tier, model: "low" }, powerful: { ...tier, model: "high" } };
  const tasks = [{ ...ONE_TASK.tasks[0], tier: ["fast", "powerful"], check: [{ matches: "^ok$" }] }];
  p.write({ "spec.yaml": { ...p.settings, ...ONE_TASK, tiers, tasks } });
  expect(await p.json(SEND)).toMatchObject({ code: 0, rows: { done: 3 } });
  expect(p.sizes()).toEqual([3, 1]);
  expect(p.server.calls.at(-1)).toMatchObject({ rate: 0.5, body: { model: "high" } });
});

test("a supervisor plans and judges in rounds too", async () => {
  const plan = [
    { id: "a", specialist: "analyst", prompt: "Analyse it.", needs: [], done_when: "It does.", replaces: [] },
  ];
  const specialists = { analyst: { instructions: "You analyse." } };
  const p = await setUp(
    { inputs: ONE_TASK.inputs, goal: "Explain {inputs.word}", specialists },
    { rows: 2, reply: modelFor({ plan }) },
  );
  const result = await p.json(SEND);
  expect(result).toMatchObject({ code: 0, rows: { done: 2 } });
  expect(p.sizes().slice(0, 3)).toEqual([2, 2, 2]);
  expect(result.usage.cost_usd / p.server.cost()).toBeCloseTo(1, 6);
});

test("plan refuses --batch-api for a provider that has no batch service, and needs no key to tell", async () => {
  const on = (provider) => ({ tiers: { balanced: { provider, model: "m" } }, tasks: [{ prompt: "Hi" }] });
  const p = project({ "groq.yaml": on("groq"), "openai.yaml": on("openai"), "azure.yaml": on("azure") });
  expect(await p.run("plan groq.yaml --batch-api")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('there is none for provider "groq"'),
  });
  expect((await p.run("plan openai.yaml --batch-api")).code).toBe(0);
  // Its address is not set, so nothing can be told yet.
  expect((await p.run("plan azure.yaml --batch-api")).code).toBe(0);
});
