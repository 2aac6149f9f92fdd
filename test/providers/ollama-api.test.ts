// Ollama's own API on a test server: what the real one cannot be made to do with random weights.
import { expect, test } from "vitest";
import { providers } from "../../packages/plugins/src/providers/plugin.ts";
import { project } from "../support/project.ts";
import { delta, readTool, recordingServer, sse, wire } from "./wire.ts";

const lines = (...each) => each.map((line) => `${JSON.stringify(line)}\n`).join("");
const done = (more = {}) => ({ done: true, done_reason: "stop", prompt_eval_count: 10, eval_count: 5, ...more });
const saying = (content) => lines({ message: { content } }, done());
const refuse = (response, status, error) => void response.writeHead(status).end(JSON.stringify({ error }));
const prompt = (length) => ({ messages: [{ role: "user", text: "x".repeat(length) }] });
const sizes = (requests) => requests.map(({ body }) => body.options.num_ctx);

const SHOWN = { "/api/show": { model_info: { "llama.context_length": 40_000 } } };
const ollama = (answer = () => saying("ok"), { facts = {}, options = {} } = {}) =>
  wire(answer, { type: "ollama", options, facts: { ...SHOWN, ...facts } });

test.each([
  [{}, "http://localhost:11434/"],
  [{ OLLAMA_HOST: "0.0.0.0" }, "http://127.0.0.1:11434/"],
  [{ OLLAMA_HOST: ":9000" }, "http://127.0.0.1:9000/"],
  [{ OLLAMA_HOST: "[::1]:9000" }, "http://[::1]:9000/"],
  [{ OLLAMA_HOST: "box.test" }, "http://box.test:11434/"],
  [{ OLLAMA_HOST: "https://box.test/llm" }, "https://box.test/llm"],
])("the environment %j gives the address %s", (env, baseUrl) => {
  expect(providers.providers.ollama.connect({ name: "ollama" }, env)).toMatchObject({ baseUrl });
});

test("`api: chat` asks for the compatible API, under /v1", () => {
  const connection = providers.providers.ollama.connect({ name: "ollama", api: "chat" }, {});
  expect(connection).toMatchObject({ api: "chat", baseUrl: "http://localhost:11434/v1" });
});

test.each([
  ["", "/api/chat"],
  ["/v1/", "/api/chat"],
  ["/api", "/api/chat"],
  ["/llm/v1", "/llm/api/chat"],
])("a base_url that ends in %j reaches %s", async (ending, path) => {
  const { url, requests } = await recordingServer(() => saying("ok"));
  const spec = { providers: { ollama: { base_url: url + ending } }, tasks: [{ prompt: "Hi." }] };
  const { output } = await project({ "spec.yaml": spec }).json("run spec.yaml --provider ollama --model m");
  expect(output).toBe("ok");
  expect(requests[0].url).toBe(path);
});

test("a tier's settings and a body written for /v1 are put in Ollama's terms", async () => {
  const body = { top_p: 0.9, stop: "END", temperature: 1, keep_alive: "1h", truncate: true, options: { num_gpu: 0 } };
  const { ask, requests } = await ollama(undefined, { options: { body } });
  const schema = { type: "array" };
  const format = { name: "answer", schema };
  await ask({ instructions: "Be brief.", effort: "none", temperature: 0, maxOutputTokens: 3000, format });
  expect(requests[0].body).toEqual({
    model: "m",
    messages: [
      { role: "system", content: "Be brief." },
      { role: "user", content: "hi" },
    ],
    stream: true,
    truncate: false,
    shift: false,
    think: false,
    format: schema,
    keep_alive: "1h",
    options: { num_ctx: 4096, num_predict: 3000, temperature: 0, top_p: 0.9, stop: ["END"], num_gpu: 0 },
  });
});

test("a tool loop sends back thinking, calls and named results", async () => {
  const calls = ["a.txt", "b.txt"].map((path) => ({ function: { name: "read", arguments: { path } } }));
  const { url, requests } = await recordingServer(({ messages }) =>
    messages.length > 2
      ? saying("Read.")
      : lines(
          { message: { thinking: "Read " } },
          { message: { thinking: "both." } },
          ...calls.map((call) => ({ message: { tool_calls: [call] } })),
          done(),
        ),
  );
  const spec = { tasks: [{ specialist: "researcher", prompt: "Look." }] };
  const place = project({ "spec.yaml": spec, "a.txt": "alpha", "b.txt": "beta" }, { OLLAMA_HOST: url });
  const { output, usage } = await place.json("run spec.yaml --provider ollama --model m");
  expect(output).toBe("Read.");
  expect(usage).toMatchObject({ input_tokens: 20, output_tokens: 10, cost_usd: 0 });
  expect(requests[1].body.messages.slice(2)).toMatchObject([
    { role: "assistant", thinking: "Read both.", tool_calls: calls },
    { role: "tool", tool_name: "read", content: expect.stringContaining("alpha") },
    { role: "tool", tool_name: "read", content: expect.stringContaining("beta") },
  ]);
});

test("a line may arrive in pieces", async () => {
  const whole = Buffer.from(saying("héllo"));
  const { ask } = await ollama((_, response) => {
    for (const byte of whole) response.write(Buffer.of(byte));
    response.end();
  });
  expect((await ask()).text).toBe("héllo");
});

test.each([
  ["no last line", lines({ message: { content: "half" } }), "before the reply was finished"],
  ["an error", lines({ message: { content: "half" } }, { error: "the runner died" }), "the runner died"],
])("a stream with %s is no answer", async (_, body, failed) => {
  const { ask } = await ollama(() => body);
  expect(await ask()).toMatchObject({ kind: "transient", failed: expect.stringContaining(failed) });
});

test("a server with no /api/chat is told of `api: chat`", async () => {
  const { ask } = await ollama((_, response) => void response.writeHead(404).end("Not Found"));
  expect((await ask()).failed).toContain("set `api: chat`");
});

test("the context grows with the prompt, and never shrinks", async () => {
  const { ask, requests } = await ollama();
  for (const length of [10, 1000, 30_000, 10, 900_000]) await ask(prompt(length));
  expect(sizes(requests)).toEqual([8192, 8192, 16_384, 16_384, 40_000]);
});

test("requests that start together ask for one size", async () => {
  const { ask, requests } = await ollama();
  await Promise.all([ask(prompt(10)), ask(prompt(30_000))]);
  expect(sizes(requests)).toEqual([16_384, 16_384]);
});

test.each([
  ["is loaded with", { "/api/ps": { models: [{ name: "m:latest", context_length: 20_000 }] } }],
  ["has in its Modelfile", { "/api/show": { parameters: "top_k 5\nnum_ctx    20000" } }],
])("the size that a model %s is kept while it is enough", async (_, facts) => {
  const { ask, requests } = await ollama(undefined, { facts });
  await ask();
  expect(sizes(requests)).toEqual([20_000]);
});

const refusingBelow = (least) => (body, response) =>
  body.options.num_ctx < least ? refuse(response, 400, "the input length exceeds the context length") : saying("ok");

test("a prompt of more tokens than was thought gets a larger context, up to the model's own", async () => {
  const { ask, requests } = await ollama(refusingBelow(50_000));
  expect(await ask(prompt(60_000))).toMatchObject({ kind: "too_large", failed: expect.stringContaining("40000") });
  expect(sizes(requests)).toEqual([32_768, 40_000]);
});

test("a size that the user has set is not changed", async () => {
  const { ask, requests } = await ollama(refusingBelow(50_000), { options: { body: { options: { num_ctx: 3000 } } } });
  expect(await ask(prompt(60_000))).toMatchObject({ kind: "too_large" });
  expect(sizes(requests)).toEqual([3000]);
});

test("a context that doesn't fit in memory is halved, and stays so", async () => {
  const { ask, requests } = await ollama((body, response) =>
    body.options.num_ctx > 4096 ? refuse(response, 500, "model requires more system memory (9 GiB)") : saying("ok"),
  );
  await ask();
  expect((await ask()).text).toBe("ok");
  expect(sizes(requests)).toEqual([8192, 4096, 4096]);
});

test("a reply that fills the context is asked for again in a larger one, but not for ever", async () => {
  const { ask, requests } = await ollama(({ options }) =>
    lines(done({ done_reason: "length", eval_count: options.num_ctx - 10 })),
  );
  for (let round = 0; round < 3; round++) expect(await ask()).toMatchObject({ kind: "transient", begun: true });
  expect(await ask()).toMatchObject({ stop: "cut_off" });
  expect(sizes(requests)).toEqual([8192, 16_384, 32_768, 40_000]);
});

test("a server too old to refuse is sent only what is sure to fit", async () => {
  const { ask, requests } = await ollama(undefined, { facts: { "/api/version": { version: "0.9.6" } } });
  await ask(prompt(20_000));
  expect((await ask(prompt(50_000))).failed).toContain("Upgrade Ollama");
  expect(sizes(requests)).toEqual([32_768]);
});

test.each([
  [4096, 20_000, "too_large"],
  [3000, 90_000, "too_large"],
  [5000, 20_000, undefined],
])("behind a proxy of /v1 alone, %i tokens read of %i bytes is the fault %s", async (prompt_tokens, length, kind) => {
  const usage = { prompt_tokens, completion_tokens: 1 };
  const { ask } = await wire(() =>
    sse({ ...delta({ content: "ok" }, "stop"), system_fingerprint: "fp_ollama", usage }),
  );
  const outcome = await ask({ ...prompt(length), tools: [readTool] });
  expect(outcome.kind).toBe(kind);
  expect(outcome).not.toHaveProperty("fromOllama");
});
