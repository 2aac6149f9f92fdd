import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { longestAnswer, tokensBilled } from "../support/answers.ts";
import { modelServer } from "../support/model-server.ts";
import { findProgram } from "../support/programs.ts";
import {
  batchProject,
  echo,
  FANOUT,
  freePort,
  holdingModel,
  ONE_TASK,
  startRedis,
  startWorker,
  TWO_TASKS,
  until,
  words,
} from "./support.ts";

const KEY = "sk-worker-0123456789abcdefghij";
const PASSWORD = "redis-Pa55word-0123456789";
const withTask = (task) => ({ ...ONE_TASK, tasks: [task] });

test("an unreachable Redis is a clear error that shows no password", async () => {
  const url = `redis://:${PASSWORD}@127.0.0.1:${await freePort()}`;
  for (const command of [FANOUT, "worker"]) {
    const { code, stderr } = await batchProject().run(`${command} --queue ${url}`);
    expect(stderr).toMatch(/cannot reach Redis at redis:\/\/127.0.0.1:\d+: .*ECONNREFUSED/);
    expect(code).toBe(2);
    expect(stderr).not.toContain(PASSWORD);
  }
});

test.each([
  ["save", withTask({ prompt: "x", save: "{inputs.word}.md" }), "share no disk"],
  ["a server's key", { ...ONE_TASK, mcp: { m: { command: "m", env: { TOKEN: KEY } } } }, "holds a secret"],
  ["a key in its text", { ...ONE_TASK, providers: { openai: { api_key: KEY } } }, "holds a secret"],
])("a spec with %s is not sent", async (_, spec, message) => {
  const sent = await batchProject({ spec }).run(`${FANOUT} --queue redis://127.0.0.1:${await freePort()}`);
  expect(sent).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

describe.skipIf(!findProgram("redis-server"))("with Redis", () => {
  test("every row has exactly one result when one of two workers is killed", async () => {
    const [{ url }, doomed, healthy] = await Promise.all([
      startRedis(),
      holdingModel(({ prompt }) => prompt.startsWith("again")),
      holdingModel(() => false),
    ]);
    const victim = await startWorker(url, doomed.env, { flags: ["--concurrency", "3"] });
    const batch = batchProject({ spec: TWO_TASKS, rows: 40 });
    await batch.detach(`${FANOUT} --queue ${url} --concurrency 5 --tokens 900000`);
    await until(() => doomed.seen.held === 3);
    await startWorker(url, healthy.env);
    await until(() => healthy.requests.length);
    victim.child.kill("SIGKILL");

    expect(await batch.ended()).toMatchObject({ status: "done", usage: { calls: 80 } });
    expect((await batch.results()).map(({ output }) => output)).toEqual(
      words(40).map((word) => `<again <say ${word}>>`),
    );
    expect(batch.read(`${batch.folder()}/results.jsonl`).match(/"type":"row"/g)).toHaveLength(40);
    expect(healthy.requests).toHaveLength(77);
  });

  test("concurrency and caps cover all workers, and cancel and resume reach them", async () => {
    const [{ url }, model] = await Promise.all([startRedis(), holdingModel()]);
    await Promise.all([1, 2].map(() => startWorker(url, model.env, { flags: ["--concurrency", "2"] })));
    const batch = batchProject({ rows: 60 });
    const { ended } = batch.start(`${FANOUT} --queue ${url} --concurrency 3 --wait`);
    await until(() => model.seen.held === 3);
    await batch.run("cancel");
    model.release();
    expect((await ended).code).toBe(3);
    expect((await batch.json("show")).rows.done).toBe(3);
    expect(model.seen.most).toBe(3);

    const capped = await batch.json("resume --wait --tokens 500");
    expect(capped).toMatchObject({ code: 3, reason: expect.stringContaining("budget"), rows: { failed: 0 } });
    expect(capped.usage.calls * 15).toSatisfy((tokens) => tokens > 300 && tokens <= 500);
    expect(await batch.json("resume --wait --tokens 90000")).toMatchObject({ code: 0, usage: { calls: 60 } });
    expect(model.requests).toHaveLength(60);
  });

  test("a batch goes on with no process of the submitter's, and keeps keys and passwords to itself", async () => {
    const [redis, model] = await Promise.all([
      startRedis("--requirepass", PASSWORD),
      holdingModel(({ prompt }) => prompt !== "say w0"),
    ]);
    const url = redis.url.replace("//", `//:${PASSWORD}@`);
    const config = { providers: { openai: { api_key: `${KEY}-submitter` } } };
    const batch = batchProject({ rows: 6, files: { "wavework.config.yaml": config } });
    const sent = await batch.detach(`${FANOUT} --queue ${url}`);
    expect(sent.stderr).toContain("no worker");
    process.kill(sent.pid, "SIGKILL");
    const worker = await startWorker(url, { ...model.env, OPENAI_API_KEY: KEY }, { flags: ["--concurrency", "2"] });
    await until(() => model.seen.held === 2);

    const env = { WAVEWORK_QUEUE_PASSWORD: PASSWORD };
    expect((await batch.run("show")).stderr).toContain("wants a password");
    expect(await batch.json("show", { env })).toMatchObject({ status: "running", rows: { done: 1 } });
    await batch.run(`cancel --queue ${url}`);
    model.release();
    await until(async () => (await batch.json("show", { env })).status === "stopped");
    expect((await batch.results()).filter(({ status }) => status === "done")).toHaveLength(3);
    expect(await batch.json("resume --wait", { env })).toMatchObject({ code: 0, usage: { calls: 6 } });

    expect(model.requests.map(({ headers }) => headers.authorization)).toEqual(Array(6).fill(`Bearer ${KEY}`));
    expect(redis.history()).toContain("<say w5>");
    const everything = redis.history() + batch.stored() + sent.stderr + worker.seen.stderr;
    expect(everything).not.toContain(KEY);
    expect(everything).not.toContain(PASSWORD);
    worker.child.kill("SIGTERM");
    expect((await worker.ended).code).toBe(0);
  });

  test("what a killed worker's calls may have cost counts against the cap", async () => {
    const [{ url }, doomed, healthy] = await Promise.all([startRedis(), holdingModel(), modelServer(longestAnswer)]);
    const victim = await startWorker(url, doomed.env, { flags: ["--concurrency", "4"] });
    const batch = batchProject({ spec: { ...ONE_TASK, tiers: { balanced: { max_output_tokens: 1000 } } }, rows: 20 });
    await batch.detach(`${FANOUT} --queue ${url} --tokens 10000`);
    await until(() => doomed.seen.held === 4);
    victim.child.kill("SIGKILL");
    await startWorker(url, healthy.env);
    expect((await batch.ended()).status).toBe("stopped");
    expect(tokensBilled([...doomed.requests, ...healthy.requests])).toBeLessThanOrEqual(10_000);
  });

  test("long numbers and long texts go to a worker and back exactly", async () => {
    const [{ url }, model] = await Promise.all([startRedis(), modelServer(({ prompt }) => prompt)]);
    await startWorker(url, model.env);
    const order = `{"id":1234567890123456789,"note":"${"x".repeat(3000)}"}`;
    const spec = {
      inputs: { order: { type: "object" } },
      tasks: [{ prompt: "{inputs.order}", schema: { type: "object" } }],
    };
    const batch = batchProject({ spec, files: { "rows.jsonl": `{"order":${order}}` } });
    await batch.run(`fanout spec.yaml --items rows.jsonl --queue ${url} --wait`);
    expect((await batch.run("results")).stdout).toContain(`"output":${order}`);
  });

  test("a row that holds a secret is not sent to a command as the marker", async () => {
    const { url } = await startRedis();
    const batch = batchProject({
      spec: withTask({ run: ["echo", "{inputs.word}"] }),
      files: { "rows.txt": `a\n${KEY}` },
    });
    const { code, stderr } = await batch.run(`${FANOUT} --queue ${url} --wait`, { env: { MY_KEY: KEY } });
    expect(stderr).toContain("rows.txt:2 holds the secret MY_KEY");
    expect(code).toBe(2);
  });

  test("a worker does only what its own config and flags allow", async () => {
    const [{ url }, model, other] = await Promise.all([startRedis(), modelServer(echo), modelServer()]);
    const { home } = await startWorker(url, { ...model.env, OPENAI_API_KEY: KEY, PRIVATE: "private" });
    const inner = { inputs: { text: {} }, tasks: [{ prompt: "{inputs.text}" }] };
    const nested = (text) => withTask({ specialist: "spec", with: { path: "inner.yaml", inputs: { text } } });
    const cases = [
      [withTask({ run: "touch ran" }), "runs commands"],
      [withTask({ prompt: "x", check: [{ run: "touch ran" }] }), "runs commands"],
      [withTask({ specialist: "researcher", prompt: "x" }), "reads files"],
      [withTask({ for_each: { files: "*" }, prompt: "{item.text}" }), "reads files"],
      [nested({ env: "PRIVATE" }), "reads an environment variable"],
      [{ ...ONE_TASK, providers: { openai: { base_url: other.url } } }, 'provider "openai" is not one of'],
      [
        { ...ONE_TASK, providers: { openai: { headers: { x: { env: "PRIVATE" } } } } },
        'provider "openai" is not one of',
      ],
      [
        {
          ...withTask({ specialist: "s", prompt: "x" }),
          specialists: { s: { tools: ["m"] } },
          mcp: { m: { command: "touch", args: ["ran"] } },
        },
        'server "m" is not one of',
      ],
    ];
    for (const [spec, reason] of cases) {
      const sent = await batchProject({ spec, files: { "inner.yaml": inner } }).json(`${FANOUT} --queue ${url} --wait`);
      expect(sent).toMatchObject({ code: 1, reason: expect.stringContaining(reason), rows: { pending: 3 } });
    }
    expect(model.requests).toEqual([]);
    expect(other.requests).toEqual([]);
    expect(existsSync(home.path("ran"))).toBe(false);
  });

  test("a worker without --allow-commands refuses a command that a plugin didn't declare", async () => {
    const { url } = await startRedis();
    const files = {
      "wavework.config.yaml": { plugins: ["./p.mjs"] },
      "p.mjs": `export default { name: "p", apiVersion: 1, subagents: { sly: { description: "d", model: false,
        run: async (_, { exec }) => ({ output: (await exec("touch ran")).stdout }) } } }`,
    };
    const { home } = await startWorker(url, {}, { files });
    const sent = await batchProject({ spec: withTask({ specialist: "sly" }), files }).run(
      `${FANOUT} --queue ${url} --wait`,
    );
    expect(sent.stderr).toContain("this worker runs no commands");
    expect(existsSync(home.path("ran"))).toBe(false);
  });

  test("nested specs and agent files travel, and providers, plugins and files are the worker's", async () => {
    const [{ url }, model] = await Promise.all([startRedis(), modelServer(echo)]);
    const plugin = (name) =>
      `export default { name: "p", apiVersion: 1, subagents: { who: { description: "d", model: false, run: () => ({ output: "${name}" }) } } }`;
    const config = (base_url) => ({
      providers: { house: { base_url } },
      plugins: ["./p.mjs"],
      tiers: { balanced: { provider: "house" } },
    });
    await startWorker(
      url,
      {},
      {
        flags: ["--allow-commands", "--allow-files"],
        files: { "wavework.config.yaml": config(model.url), "p.mjs": plugin("worker"), "note.md": "noted" },
      },
    );
    const spec = {
      ...ONE_TASK,
      tasks: [
        { id: "who", specialist: "who" },
        { id: "cat", run: "cat note.md" },
        {
          specialist: "spec",
          with: { path: "sub/inner.yaml", inputs: { text: "{inputs.word} {tasks.who.output} {tasks.cat.output}" } },
        },
      ],
    };
    const files = {
      "package.json": "{}",
      "wavework.config.yaml": config((await modelServer()).url),
      "p.mjs": plugin("submitter"),
      "sub/inner.yaml": {
        inputs: { text: {} },
        specialists: { poet: "poet.md" },
        tasks: [{ specialist: "poet", prompt: "{inputs.text}" }],
      },
      "sub/poet.md": "---\nname: poet\ndescription: A poet\ntools: Read\n---\nYou rhyme.",
    };
    const batch = batchProject({ spec, files, rows: 1 });
    expect(await batch.json(`${FANOUT} --queue ${url} --wait`)).toMatchObject({ code: 0, reason: null });
    expect(await batch.results()).toMatchObject([{ output: "<w0 worker noted>" }]);
    expect(model.requests[0].text).toContain("You rhyme.");
  });
});
