import { appendFileSync, cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { modelServer } from "../support/model-server.ts";
import { project, repository } from "../support/project.ts";
import { batchProject, echo, FANOUT, freePort, holdingModel, ONE_TASK, TWO_TASKS, until, words } from "./support.ts";

const WAIT = `${FANOUT} --wait`;

test("a batch outlives its command, and can be read while it runs", async () => {
  const model = await holdingModel(({ prompt }) => prompt === "say w0");
  const batch = batchProject({ env: model.env });
  const id = (await batch.detach(FANOUT)).stdout.trim();
  await until(async () => (await batch.json(`show ${id}`)).rows.done === 2);
  expect((await batch.results()).map(({ status }) => status)).toEqual(["pending", "done", "done"]);
  expect((await batch.run("show")).stdout).toMatch(/2 of 3 rows done · .* rows a \w+ · about .* left · 2 calls/);
  expect(await batch.run("resume")).toMatchObject({ code: 2, stderr: expect.stringContaining("in use") });

  model.release();
  expect(await batch.ended()).toMatchObject({ batch: id, status: "done", usage: { calls: 3, input_tokens: 30 } });
  expect(await batch.results()).toEqual(
    words(3).map((word) => ({ word, status: "done", reason: null, output: `<say ${word}>` })),
  );
});

test("with no id, the newer of the latest run and batch is meant", async () => {
  const batch = batchProject({ env: (await modelServer()).env });
  await batch.run("run spec.yaml -i word=a");
  const { batch: id } = await batch.json(WAIT);
  expect((await batch.json("show")).batch).toBe(id);
  const { run } = await batch.json("run spec.yaml -i word=a");
  expect((await batch.json("resume")).run).toBe(run);
  expect((await batch.json(`show ${id.slice(-7)}`)).batch).toBe(id);
  const listed = JSON.parse((await batch.run("runs --json")).stdout);
  expect(listed.map((each) => each.run)).toEqual([run, id, expect.any(String)]);
});

test("concurrency covers the whole batch", async () => {
  const model = await holdingModel();
  const spec = { ...ONE_TASK, tasks: [{ for_each: [1, 2, 3], prompt: "{item} {inputs.word}" }] };
  const { ended } = batchProject({ spec, rows: 6, env: model.env }).start(`${WAIT} --concurrency 4`);
  await until(() => model.seen.held >= 4);
  model.release();
  expect((await ended).code).toBe(0);
  expect(model.seen.most).toBe(4);
  expect(model.requests).toHaveLength(18);
});

describe("paid work is kept", () => {
  async function cutShort(cut) {
    const model = await holdingModel(({ prompt }) => /^again <say w[12]>/.test(prompt));
    const batch = batchProject({ spec: TWO_TASKS, rows: 5, env: model.env });
    const running = batch.start(`${WAIT} --concurrency 2`);
    await until(() => model.seen.held === 2);
    await cut({ batch, model, ...running });
    const { code } = await running.ended;
    const shown = await batch.json("show");
    model.release();
    expect(await batch.json("resume --wait")).toMatchObject({ code: 0, rows: { done: 5 }, usage: { calls: 10 } });
    expect(model.prompts().filter((prompt) => prompt.startsWith("say"))).toHaveLength(5);
    return { code, status: shown.status, done: shown.rows.done, requests: model.requests.length };
  }

  test.each([
    ["SIGKILL", null],
    ["SIGINT", 130],
  ])("after %s", async (signal, code) => {
    expect(await cutShort(({ child }) => child.kill(signal))).toEqual({
      code,
      status: "interrupted",
      done: 1,
      requests: 12,
    });
  });

  test("cancel lets the calls under way finish", async () => {
    const outcome = await cutShort(async ({ batch, model }) => {
      expect((await batch.run("cancel")).stderr).toContain("Cancel again");
      model.release();
    });
    expect(outcome).toEqual({ code: 3, status: "stopped", done: 3, requests: 10 });
  });

  test("a second cancel abandons them", async () => {
    const outcome = await cutShort(({ batch }) => Promise.all([batch.run("cancel"), batch.run("cancel")]));
    expect(outcome).toMatchObject({ code: 130, done: 1 });
  });

  test("only failed rows and their failed tasks run again", async () => {
    let broken = true;
    const model = await modelServer((request) =>
      broken && request.prompt === "again <say w1>" ? { status: 400 } : echo(request),
    );
    const batch = batchProject({ spec: TWO_TASKS, env: model.env });
    const first = await batch.json(WAIT);
    expect(first).toMatchObject({
      code: 1,
      rows: { done: 2, failed: 1 },
      stderr: expect.stringContaining("row 2: task-2"),
    });
    broken = false;
    await batch.detach("resume");
    expect(await batch.ended()).toMatchObject({ status: "done", rows: { done: 3, failed: 0 } });
    expect(model.requests).toHaveLength(7);
  });

  test("a cap holds over all rows and sessions", async () => {
    const model = await modelServer(() => ({ text: "ok", usage: { prompt_tokens: 40, completion_tokens: 60 } }));
    const batch = batchProject({ rows: 30, env: model.env });
    const first = await batch.json(`${WAIT} --tokens 1000`);
    expect(first).toMatchObject({ code: 3, reason: expect.stringContaining("budget"), rows: { done: 9, failed: 0 } });
    expect(await batch.json("resume --wait")).toMatchObject({ code: 3, usage: first.usage });
    expect(await batch.json("resume --wait --tokens 9000")).toMatchObject({ code: 0, usage: { calls: 30 } });
    expect(model.requests).toHaveLength(30);
  });
});

test.each([
  ["a rejected key", { status: 401 }, 1],
  ["a spent quota", { status: 429, error: { code: "insufficient_quota", message: "quota" } }, 3],
  ["an unknown model", { status: 404, error: { code: "model_not_found", message: "no such model" } }, 1],
  ["an unreachable server", undefined, 1],
])("%s stops the batch, and fails no row", async (_, reply, code) => {
  const model = await modelServer(() => reply);
  const batch = batchProject({
    rows: 200,
    env: reply ? model.env : { OPENAI_BASE_URL: `http://127.0.0.1:${await freePort()}` },
  });
  expect(await batch.json(WAIT)).toMatchObject({ code, rows: { failed: 0, pending: 200 } });
  expect(model.requests.length).toBeLessThanOrEqual(8);
  expect((await batch.json("resume --wait", { env: (await modelServer()).env })).rows.done).toBe(200);
});

test("a server that gives only errors stops the batch", async () => {
  const model = await modelServer(() => ({ status: 503, headers: { "retry-after-ms": "1" } }));
  const { code, reason, rows } = await batchProject({ rows: 500, env: model.env }).json(`${WAIT} --concurrency 50`);
  expect(code).toBe(1);
  expect(reason).toContain("got no answer");
  expect(rows.pending).toBeGreaterThan(400);
});

test("--fail-fast starts no row after a failure", async () => {
  const batch = batchProject({ env: (await modelServer(() => ({ status: 400 }))).env });
  expect(await batch.json(`${WAIT} --fail-fast --concurrency 1`)).toMatchObject({
    code: 1,
    rows: { failed: 1, pending: 2 },
  });
});

const nesting = { ...ONE_TASK, tasks: [{ specialist: "spec", with: { path: "inner.yaml" } }] };
test.each([
  ["a writer", { ...ONE_TASK, tasks: [{ specialist: "executor", prompt: "x" }] }, {}, "cannot have a writer"],
  ["a nested writer", nesting, { goal: "anything" }, "cannot have a writer"],
  ["a nested approval", nesting, { tasks: [{ specialist: "approval", prompt: "ok?" }] }, "approval"],
  ["a missing key", { ...ONE_TASK, tiers: { balanced: { provider: "groq" } } }, {}, "GROQ_API_KEY"],
  [
    "a shared save path",
    { ...ONE_TASK, tasks: [{ prompt: "x", save: "out.md" }] },
    {},
    "rows.txt:2: it would be saved",
  ],
])("%s is refused before anything starts", async (_, spec, inner, message) => {
  const model = await modelServer();
  const batch = batchProject({ spec, files: { "inner.yaml": inner }, env: model.env });
  expect(await batch.run(FANOUT)).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining(message) });
  expect(model.requests).toEqual([]);
  expect((await batch.run("runs")).stdout).toBe("");
});

test("a save path that comes from a model is never taken from another row", async () => {
  const spec = {
    ...ONE_TASK,
    tasks: [
      { id: "name", prompt: "name it" },
      { prompt: "{inputs.word}", save: "{tasks.name.output}.md" },
    ],
  };
  const batch = batchProject({ spec, rows: 2, env: (await modelServer(({ prompt }) => prompt.split(" ")[0])).env });
  for (const command of [`${WAIT} --concurrency 1`, "resume --wait"]) {
    expect(await batch.json(command)).toMatchObject({ code: 1, stderr: expect.stringContaining("row 1 has already") });
    expect(batch.read("name.md")).toBe("w0");
  }
});

test("no secret is stored", async () => {
  const key = "sk-test-0123456789abcdefghij";
  const model = await modelServer(() => `it is ${key}`);
  const files = { "rows.csv": `word,note\n${key},${key}\n` };
  const spec = { ...ONE_TASK, inputs: { word: {}, more: {} } };
  const batch = batchProject({ spec, files, env: { ...model.env, OPENAI_API_KEY: key } });
  expect((await batch.run(`fanout spec.yaml --items rows.csv -i more=${key} --wait`)).code).toBe(0);
  expect(batch.stored()).toContain("it is [redacted]");
  expect(batch.stored()).not.toContain(key);
});

test("the example runs on its rows", async () => {
  const base = join(repository, "specs/batch-research");
  const args = ["fanout", `${base}.yaml`, "--items", `${base}.rows.csv`, "--replies", `${base}.replies.yaml`, "--wait"];
  expect(await project().json(args)).toMatchObject({ code: 0, scripted: true, rows: { done: 4 } });
});

describe("a batch stored in format 1", () => {
  async function sample() {
    const model = await modelServer(echo);
    const batch = batchProject({ spec: TWO_TASKS, env: model.env });
    cpSync(join(repository, "test/fixtures/batch-format-1"), batch.path(".wavework/batches"), { recursive: true });
    return { ...batch, model, file: (name) => `${batch.folder()}/${name}` };
  }

  test("opens and resumes, without a torn last line", async () => {
    const batch = await sample();
    for (const name of ["events.jsonl", "results.jsonl"]) appendFileSync(batch.path(batch.file(name)), '{"row":2,"eve');
    expect((await batch.results()).map(({ status }) => status)).toEqual(["done", "failed", "pending", "pending"]);
    expect(await batch.json("resume --wait")).toMatchObject({ code: 0, rows: { done: 4 }, usage: { calls: 8 } });
    expect(batch.model.requests.map(({ prompt }) => prompt.split("\n")[0])).toEqual([
      "again <say w1>",
      "again <say w2>",
      "say w3",
      "again <say w3>",
    ]);
    expect((await batch.json("show")).status).toBe("done");
  });

  test.each([
    ["events.jsonl", /\n/, "\nnonsense\n", "damaged at line 2"],
    ["results.jsonl", /"row":0/, '"row":9', "there is no row 9"],
    ["rows.jsonl", /.*\n/, "", "3 of 4 rows"],
    ["batch.json", /"format":1/, '"format":99', "newer Wavework"],
  ])("with a changed %s is refused", async (name, from, to, message) => {
    const batch = await sample();
    batch.write({ [batch.file(name)]: batch.read(batch.file(name)).replace(from, to) });
    expect(await batch.run("resume")).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
    expect(batch.model.requests).toEqual([]);
    expect(existsSync(batch.path(batch.file(name)))).toBe(true);
  });
});

test("an escaped placeholder stays text in a detached batch", async () => {
  const { env } = await modelServer(echo);
  const spec = { inputs: { word: {} }, tasks: [{ prompt: "\\{previous} \\{inputs.word} {inputs.word}" }] };
  const batch = batchProject({ spec, files: { "rows.txt": "{item}" }, env });
  await batch.detach(FANOUT);
  await batch.ended();
  expect(await batch.results()).toMatchObject([{ output: "<{previous} {inputs.word} {item}>" }]);
});
