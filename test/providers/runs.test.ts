import { once } from "node:events";
import { createServer } from "node:http";
import { expect, test } from "vitest";
import { modelServer } from "../support/model-server.ts";
import { project } from "../support/project.ts";
import { delta, sse } from "./wire.ts";

/** Runs a one-task spec against a server that gives `answers` in turn, and then repeats the last. */
async function runWith(answers, spec = {}) {
  const script = [...answers];
  const { url, env, requests } = await modelServer((_, response) => {
    const answer = script.length > 1 ? script.shift() : script[0];
    return typeof answer === "function" ? void answer(response) : answer;
  });
  const place = project({ "spec.yaml": { tasks: [{ id: "a", prompt: "Hi." }], ...spec } }, env);
  return { ...(await place.json("run spec.yaml")), url, requests };
}

const half = sse(delta({ content: "half" }));

test.each([
  ["closes with no finish event", (response) => response.end(half)],
  ["goes silent", (response) => response.write(half)],
  ["is rate-limited", { status: 429, headers: { "retry-after-ms": "1" } }],
])("a request that %s is sent again, and only the whole answer counts", async (_, fault) => {
  const providers = { openai: { with: { idle_timeout: "300ms" } } };
  const { code, output, usage, requests } = await runWith([fault, "whole"], { providers });
  expect({ code, output }).toEqual({ code: 0, output: "whole" });
  expect(requests).toHaveLength(2);
  expect(usage).toMatchObject({ calls: 1, input_tokens: 10, output_tokens: 5 });
});

test("keep-alive pings don't extend the task's timeout", async () => {
  const ping = (response) => {
    const timer = setInterval(() => response.write(": ping\n\n"), 20);
    response.on("close", () => clearInterval(timer));
  };
  const { code, tasks } = await runWith([ping], { limits: { timeout: 1, retries: 0 } });
  expect(code).toBe(1);
  expect(tasks.a.reason).toMatch(/time/i);
});

test("a spent quota stops the run after one request", async () => {
  const { code, status, requests } = await runWith([
    { status: 429, error: { type: "insufficient_quota", message: "Pay." } },
  ]);
  expect({ code, status, sent: requests.length }).toEqual({ code: 3, status: "stopped", sent: 1 });
});

test("an unknown model's failure names the provider, URL and tier", async () => {
  const { code, tasks, url } = await runWith([
    { status: 404, error: { code: "model_not_found", message: "No such model." } },
  ]);
  expect(code).toBe(1);
  for (const part of ["openai", url, "balanced", "No such model."]) expect(tasks.a.reason).toContain(part);
});

test("cached tokens are billed once", async () => {
  const usage = { prompt_tokens: 1_000_000, completion_tokens: 0, prompt_tokens_details: { cached_tokens: 900_000 } };
  const tiers = { balanced: { model: "m", price: { input: 10, cached: 1, output: 10 } } };
  const result = await runWith([{ text: "ok", usage }], { tiers });
  expect(result.usage).toMatchObject({ input_tokens: 1_000_000, cached_tokens: 900_000, cost_usd: 1.9 });
});

test("OpenAI's model on another host has an unknown cost, unless the server reports one", async () => {
  expect((await runWith(["ok"])).usage.cost_usd).toBeNull();
  const usage = { prompt_tokens: 1, completion_tokens: 1, cost: 0.5 };
  expect((await runWith([{ text: "ok", usage }])).usage.cost_usd).toBe(0.5);
});

test("a misspelt option is refused before any request", async () => {
  const { env, requests } = await modelServer();
  const spec = { providers: { openai: { with: { idle_timout: 5 } } }, tasks: [{ prompt: "Hi." }] };
  const { code, stderr } = await project({ "spec.yaml": spec }, env).run("run spec.yaml");
  expect({ code, requests }).toEqual({ code: 2, requests: [] });
  expect(stderr).toContain("idle_timeout");
});

test("a server that has gone is named with its provider and tier", async () => {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}/v1`;
  await once(server.close(), "close");
  const place = project({ "spec.yaml": { tasks: [{ id: "a", prompt: "Hi." }] } }, { OPENAI_BASE_URL: url });
  const { code, tasks } = await place.json("run spec.yaml");
  expect(code).toBe(1);
  for (const part of ["ECONNREFUSED", "openai", url, "balanced"]) expect(tasks.a.reason).toContain(part);
});
