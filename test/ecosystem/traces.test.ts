import { describe, expect, test } from "vitest";
import { modelServer, serve } from "../support/model-server.ts";
import { project } from "../support/project.ts";

async function traced(status = 200) {
  const posts = [];
  const url = await serve(async (request, response) => {
    posts.push({ url: request.url, headers: request.headers, body: Buffer.concat(await request.toArray()) });
    response.writeHead(status).end();
  });
  const model = await modelServer(({ body, results }) =>
    body.tools && !results.length ? { tools: [{ name: "read", input: { path: "private.txt" } }] } : "private answer",
  );
  const tasks = [
    { id: "look", specialist: "researcher", prompt: "private prompt" },
    { id: "tell", prompt: "{previous}", retries: 0, check: [{ contains: "private word" }] },
  ];
  const folder = project({ "spec.yaml": { name: "survey", tasks }, "private.txt": "private text" }, model.env);
  return { url, posts, folder, model, run: (env) => folder.run("run spec.yaml", { env }) };
}

function attributesBySpan(posts) {
  const spans = posts.flatMap(({ body }) => JSON.parse(body).resourceSpans[0].scopeSpans[0].spans);
  const plain = (attributes) => Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));
  return Object.fromEntries(spans.map(({ name, attributes }) => [name, plain(attributes)]));
}

test("a run is one trace with GenAI names and no text", async () => {
  const { url, posts, run } = await traced();
  await run({
    OTEL_EXPORTER_OTLP_ENDPOINT: `${url}/`,
    OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
    OTEL_EXPORTER_OTLP_HEADERS: "x-team=a%20b, authorization=Basic YQ==",
    OTEL_SERVICE_NAME: "nightly",
  });
  expect(posts[0]).toMatchObject({ url: "/v1/traces", headers: { "x-team": "a b", authorization: "Basic YQ==" } });
  expect(posts.map(({ body }) => body).join()).not.toContain("private");

  const batches = posts.flatMap(({ body }) => JSON.parse(body).resourceSpans);
  expect(batches[0].resource.attributes).toContainEqual({ key: "service.name", value: { stringValue: "nightly" } });
  const spans = batches.flatMap(({ scopeSpans }) => scopeSpans[0].spans);
  const pathOf = (span) =>
    span.parentSpanId
      ? `${pathOf(spans.find(({ spanId }) => spanId === span.parentSpanId))} > ${span.name}`
      : span.name;
  const lines = spans.map((span) => pathOf(span).replace(/chat \S+/, "chat") + (span.status.code ? " (error)" : ""));
  expect(lines.sort()).toEqual([
    "invoke_workflow survey (error)",
    "invoke_workflow survey > check (error)",
    "invoke_workflow survey > invoke_agent agent",
    "invoke_workflow survey > invoke_agent agent > chat",
    "invoke_workflow survey > invoke_agent researcher",
    "invoke_workflow survey > invoke_agent researcher > chat",
    "invoke_workflow survey > invoke_agent researcher > chat",
    "invoke_workflow survey > invoke_agent researcher > execute_tool read",
  ]);
  expect(new Set(spans.map(({ traceId }) => traceId)).size).toBe(1);
  const chat = spans.find(({ name }) => name.startsWith("chat"));
  expect(chat.attributes).toContainEqual({ key: "gen_ai.usage.input_tokens", value: { intValue: 10 } });
});

test("protobuf is the default, the traces endpoint is used as it is, and the SDK can be disabled", async () => {
  const { url, posts, run } = await traced();
  await run({ OTEL_EXPORTER_OTLP_ENDPOINT: url, OTEL_SDK_DISABLED: "true" });
  expect(posts).toEqual([]);
  await run({ OTEL_EXPORTER_OTLP_ENDPOINT: url, OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${url}/mine` });
  expect(posts[0]).toMatchObject({ url: "/mine", headers: { "content-type": "application/x-protobuf" } });
  expect(posts.map(({ body }) => body).join()).toContain("invoke_workflow survey");
});

test("settings are read as OpenTelemetry's own SDK reads them, and a provider has its well-known name", async () => {
  const { url, posts, folder, model, run } = await traced();
  await run({ OTEL_EXPORTER_OTLP_ENDPOINT: url, OTEL_TRACES_EXPORTER: "None" });
  await run({ OTEL_EXPORTER_OTLP_ENDPOINT: url, OTEL_TRACES_EXPORTER: "zipkin" });
  expect(posts).toEqual([]);
  folder.write({
    "spec.yaml": {
      providers: { gemini: { base_url: model.env.OPENAI_BASE_URL, api_key: "none" } },
      tiers: { balanced: { provider: "gemini", model: "any" } },
      tasks: [{ prompt: "Hello." }],
    },
  });
  await run({
    OTEL_EXPORTER_OTLP_ENDPOINT: url,
    OTEL_TRACES_EXPORTER: "console, OTLP",
    OTEL_EXPORTER_OTLP_PROTOCOL: "HTTP/JSON",
    OTEL_EXPORTER_OTLP_HEADERS: "x-all=1,x-both=all",
    OTEL_EXPORTER_OTLP_TRACES_HEADERS: "x-both=traces,x-broken=100%",
  });
  expect(posts[0].headers).toMatchObject({ "x-all": "1", "x-both": "traces", "content-type": "application/json" });
  expect(posts.map(({ body }) => body).join()).toContain('"gen_ai.provider.name","value":{"stringValue":"gcp.gemini"}');
});

describe("attributes", () => {
  /** Each span's attributes, after a run whose provider has this name and makes two tool calls. */
  async function attributesWith(provider) {
    const { url, posts, folder, run } = await traced();
    const usage = {
      prompt_tokens: 90,
      completion_tokens: 5,
      prompt_tokens_details: { cached_tokens: 20, cache_write_tokens: 30 },
    };
    const tools = [
      { name: "glob", input: { pattern: "*" } },
      { name: "read", input: { path: "private.txt" } },
    ];
    const model = await modelServer(({ results }) => (results.length ? { text: "done", usage } : { tools, usage }));
    folder.write({
      "spec.yaml": {
        providers: { [provider]: { base_url: model.url, api_key: "none", api: "chat" } },
        tiers: { balanced: { provider, model: "any" } },
        tasks: [{ specialist: "researcher", prompt: "Look." }],
      },
    });
    await run({ OTEL_EXPORTER_OTLP_ENDPOINT: url, OTEL_EXPORTER_OTLP_PROTOCOL: "http/json" });
    return attributesBySpan(posts);
  }

  test.each([
    ["azure", "azure.ai.openai"],
    ["mistral", "mistral_ai"],
    ["office", "office"],
  ])("name the provider %s as %s", async (provider, name) => {
    expect((await attributesWith(provider))["chat any"]["gen_ai.provider.name"]).toBe(name);
  });

  test("count the tokens read from the cache and written to it", async () => {
    expect((await attributesWith("office"))["chat any"]).toMatchObject({
      "gen_ai.usage.input_tokens": 90,
      "gen_ai.usage.cache_read.input_tokens": 20,
      "gen_ai.usage.cache_creation.input_tokens": 30,
    });
  });

  test("give each tool call the model's id for it", async () => {
    expect(await attributesWith("office")).toMatchObject({
      "execute_tool glob": { "gen_ai.tool.call.id": "call_0" },
      "execute_tool read": { "gen_ai.tool.call.id": "call_1" },
    });
  });

  test("name the model that answered beside the one that was asked for", async () => {
    const { url, posts, run } = await traced();
    const model = await modelServer((_, response) => {
      const chunk = {
        model: "sol-2026-11-02",
        choices: [{ index: 0, delta: { content: "ok" }, finish_reason: "stop" }],
      };
      response.writeHead(200, { "content-type": "text/event-stream" });
      response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
    });
    await run({ ...model.env, OTEL_EXPORTER_OTLP_ENDPOINT: url, OTEL_EXPORTER_OTLP_PROTOCOL: "http/json" });
    const asked = model.requests[0].body.model;
    expect(attributesBySpan(posts)[`chat ${asked}`]).toMatchObject({
      "gen_ai.request.model": asked,
      "gen_ai.response.model": "sol-2026-11-02",
    });
  });
});

test("traces that are lost are a warning", async () => {
  const { url, run } = await traced(403);
  expect((await run({ OTEL_EXPORTER_OTLP_ENDPOINT: url })).stderr).toContain(`traces did not reach ${url}: Forbidden`);
  const grpc = await run({ OTEL_EXPORTER_OTLP_ENDPOINT: url, OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" });
  expect(grpc.stderr).toContain("must be http/protobuf or http/json, not grpc");
});

test("each row of a batch is a whole trace of its own", async () => {
  const { url, posts, folder } = await traced();
  folder.write({
    "rows.csv": "word\none\ntwo\nthree\n",
    "row.yaml": { inputs: { word: {} }, tasks: [{ prompt: "Say {inputs.word}." }] },
  });
  const env = { OTEL_EXPORTER_OTLP_ENDPOINT: url, OTEL_EXPORTER_OTLP_PROTOCOL: "http/json" };
  expect((await folder.run("fanout row.yaml --items rows.csv --wait", { env })).code).toBe(0);
  const sizes = () => {
    const spans = posts.flatMap(({ body }) => JSON.parse(body).resourceSpans[0].scopeSpans[0].spans);
    const traces = new Set(spans.map(({ traceId }) => traceId));
    return [...traces].map((id) => spans.filter(({ traceId }) => traceId === id).length);
  };
  await expect.poll(sizes, { timeout: 10_000 }).toEqual([3, 3, 3]);
});
