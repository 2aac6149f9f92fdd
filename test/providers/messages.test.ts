// Anthropic's Messages API.
import { expect, test } from "vitest";
import { withMessagesHeaders } from "../../packages/plugins/src/providers/messages/address.ts";
import { serve } from "../support/model-server.ts";
import { project } from "../support/project.ts";
import { answered, block, failure, started, stopped, textBlock } from "./messages-events.ts";
import { readTool, recordingServer, refuse, said, sse, wire } from "./wire.ts";

const KEY = "private-key-0123456789";
const LONG_ID = "1234567890123456789";
const HI = { role: "user", text: "hi" };
const overMessages = (answer) => wire(answer, { type: "anthropic" });

const projectAt = (base_url, { provider = {}, tier = {}, tasks = [{ prompt: "Hi." }] } = {}) => {
  const tiers = { balanced: { provider: "anthropic", model: "claude-test", ...tier } };
  return project(
    { "spec.yaml": { providers: { anthropic: { base_url, ...provider } }, tiers, tasks } },
    { ANTHROPIC_API_KEY: KEY },
  );
};

async function runAgainst(answer, { path = "/v1", ...settings } = {}) {
  const { url, requests } = await recordingServer(answer);
  return { ...(await projectAt(url + path, settings).json("run spec.yaml")), requests };
}

test.each([
  ["", "/v1/messages"],
  ["/v1/", "/v1/messages"],
  ["/v1/messages", "/v1/messages"],
  ["/anthropic?team=a", "/anthropic/v1/messages?team=a"],
])("a base_url that ends in %j is asked at %s, with the key", async (path, asked) => {
  const { output, requests } = await runAgainst(() => answered("ok"), { path });
  expect({ output, url: requests[0].url }).toEqual({ output: "ok", url: asked });
  const headers = { "x-api-key": KEY, authorization: `Bearer ${KEY}`, "anthropic-version": "2023-06-01" };
  expect(requests[0].headers).toMatchObject(headers);
});

test("Anthropic's own host gets no bearer token", () => {
  const connection = withMessagesHeaders({ name: "anthropic", baseUrl: "https://api.anthropic.com/v1", apiKey: KEY });
  expect(connection).toMatchObject({ apiKey: undefined, headers: { "x-api-key": KEY } });
});

test("a run sends the tier's settings and the schema, and counts cached tokens as input", async () => {
  const counts = { input_tokens: 810, cache_read_input_tokens: 600, cache_creation_input_tokens: 90, output_tokens: 1 };
  const last = { input_tokens: null, cache_read_input_tokens: 600, output_tokens: 20 };
  const reply = sse(started(counts), { type: "ping" }, ...textBlock(0, '{"n"', ":3}"), ...stopped("end_turn", last));
  const properties = { n: { type: "integer", minimum: 1 }, note: { type: "string" } };
  const { output, usage, requests } = await runAgainst(() => reply, {
    tier: { effort: "minimal", temperature: 1.5, max_output_tokens: 500 },
    tasks: [{ prompt: "Count.", schema: { type: "object", properties, required: ["n"] } }],
  });
  expect(output).toEqual({ n: 3 });
  expect(usage).toMatchObject({ input_tokens: 1500, cached_tokens: 600, cache_write_tokens: 90, output_tokens: 20 });
  const schema = {
    type: "object",
    properties: { ...properties, n: { type: "integer" } },
    required: ["n"],
    additionalProperties: false,
  };
  expect(requests[0].body).toEqual({
    model: "claude-test",
    max_tokens: 500,
    temperature: 1,
    stream: true,
    system: expect.any(String),
    messages: [{ role: "user", content: [{ type: "text", text: expect.stringContaining("Count.") }] }],
    output_config: { effort: "low", format: { type: "json_schema", schema } },
  });
});

const THINKING = { type: "thinking", thinking: "Let me see.", signature: "signed" };
const REDACTED = { type: "redacted_thinking", data: "sealed" };
const use = (id) => ({ type: "tool_use", id, name: "read", input: {} });
const json = (partial_json) => ({ type: "input_json_delta", partial_json });
const CALLING = sse(
  started(),
  ...block(
    0,
    { type: "thinking", thinking: "", signature: "" },
    { type: "thinking_delta", thinking: "Let me " },
    { type: "thinking_delta", thinking: "see." },
    { type: "signature_delta", signature: "signed" },
  ),
  ...textBlock(1, "\n\n"),
  ...block(2, use("a"), json('{"id": 12345678'), json("90123456789}")),
  ...block(3, REDACTED),
  ...block(4, use("b"), json("")),
  ...stopped("tool_use"),
);

/** The requests of the turn after `CALLING`. */
async function secondTurn(change = {}, answer = () => CALLING) {
  const { ask, requests } = await overMessages(answer);
  const { text, calls, opaque } = await ask({ tools: [readTool] });
  const results = calls.map(({ id }) => ({ role: "tool", call: id, text: "found" }));
  const messages = [HI, { role: "assistant", text, calls, opaque }, ...results, { role: "user", text: "Last turn." }];
  expect(await ask({ tools: [readTool], messages, ...change })).toHaveProperty("calls");
  return requests.slice(1);
}
const typesIn = ({ content }) => content.map(({ type }) => type);

test("a turn goes back in its order, with its signed thinking and its exact numbers", async () => {
  const [{ body, text }] = await secondTurn();
  expect(body.messages[1].content).toEqual([THINKING, { ...use("a"), input: expect.anything() }, REDACTED, use("b")]);
  expect(text).toContain(`"input":{"id":${LONG_ID}}`);
  expect(body.messages.slice(2).map(typesIn)).toEqual([["tool_result", "tool_result", "text"]]);
  expect(body.tools).toEqual([{ name: "read", description: readTool.description, input_schema: readTool.input }]);
});

test("thinking is left out once what it was signed after has changed, or the server refuses it", async () => {
  const [changed] = await secondTurn({ instructions: "Other words." });
  expect(typesIn(changed.body.messages[1])).toEqual(["tool_use", "tool_use"]);
  const complaint = "messages.1.content.0: Invalid `signature` in `thinking` block";
  const sent = await secondTurn({}, (body, response) =>
    JSON.stringify(body).includes("signed") ? refuse(response, complaint) : CALLING,
  );
  expect(sent.map(({ body }) => body.messages[1].content.length)).toEqual([4, 2]);
});

test("another provider's turn is made fit to send", async () => {
  const { ask, requests } = await overMessages(() => answered("ok"));
  const call = { id: "functions.read:0", name: "read", arguments: "{broken" };
  const turn = { role: "assistant", text: " ", calls: [call], opaque: { message: { reasoning: "Hm." } } };
  await ask({ messages: [HI, { role: "assistant", text: "" }, HI, turn, { role: "tool", call: call.id, text: "" }] });
  expect(requests[0].body.messages.slice(1).map(({ content }) => content)).toEqual([
    [use("functions_read_0")],
    [{ type: "tool_result", tool_use_id: "functions_read_0", content: "" }],
  ]);
});

test("a reply in one piece keeps its digits", async () => {
  const whole = `{"content":[{"type":"tool_use","id":"a","name":"read","input":{"id":${LONG_ID}}}],"stop_reason":"tool_use"}`;
  const { ask } = await overMessages(() => whole);
  expect((await ask()).calls).toEqual([{ id: "a", name: "read", arguments: `{"id":${LONG_ID}}` }]);
});

test.each([
  ["stop_sequence", { text: "half" }],
  ["max_tokens", { stop: "cut_off" }],
  ["refusal", { stop: "refused" }],
  ["model_context_window_exceeded", { kind: "too_large", usage: { output_tokens: 5 } }],
  ["pause_turn", { text: "half", paused: true }],
  ["schema_enforcement_failed", { kind: "stopped_early" }],
])("the stop reason %s comes to %j", async (reason, outcome) => {
  expect(await (await overMessages(() => answered("half", reason))).ask()).toMatchObject(outcome);
});

test.each([
  [529, failure("overloaded_error", "Overloaded"), "transient"],
  [429, failure("rate_limit_error", "Slow.", { error_code: "ramp_limit_exceeded" }), "rate_limit"],
  [429, failure("rate_limit_error", "No more.", { error_code: "enforced_spend_limit_reached" }), "quota"],
  [402, failure("billing_error", "Pay."), "quota"],
  [401, failure("authentication_error", "invalid x-api-key"), "auth"],
  [404, failure("not_found_error", "model: claude-none"), "unknown_model"],
  [400, failure("invalid_request_error", "prompt is too long: 213462 tokens > 200000 maximum"), "too_large"],
  [413, failure("request_too_large", "Request exceeds the maximum size"), "too_large"],
])("HTTP %d with %j is %s, after one request", async (status, error, kind) => {
  const { ask, requests } = await overMessages(
    (_, response) => void response.writeHead(status).end(JSON.stringify(error)),
  );
  expect(await ask()).toMatchObject({ kind, failed: expect.stringContaining(error.error.message) });
  expect(requests).toHaveLength(1);
});

test.each([
  ["an error", [failure("overloaded_error", "Overloaded")], "Overloaded"],
  ["nothing", [], "ended before"],
  ["no reason", [{ type: "message_stop" }], "ended before"],
])("half a stream and then %s is no answer, and may be billed", async (_, ending, words) => {
  const { ask } = await overMessages(() => sse(started(), ...textBlock(0, "half"), ...ending));
  expect(await ask()).toEqual({ failed: expect.stringContaining(words), kind: "transient", begun: true, received: 4 });
});

const TWO_TASKS = [{ prompt: "One." }, { prompt: "Two, after {previous}" }];

test("a model that takes no effort, and less output, is asked without and for less from then on", async () => {
  const answer = ({ output_config, max_tokens }, response) => {
    if (output_config) return refuse(response, "This model does not support the effort parameter.");
    const tooMany = `max_tokens: ${max_tokens} > 32000, which is the maximum allowed number of output tokens`;
    return max_tokens > 32_000 ? refuse(response, tooMany) : answered("ok");
  };
  const { output, requests } = await runAgainst(answer, { tier: { effort: "high" }, tasks: TWO_TASKS });
  expect(output).toBe("ok");
  expect(requests.map(({ body }) => body.max_tokens)).toEqual([64_000, 64_000, 32_000, 32_000]);
});

const [MESSAGES, CHAT] = ["/v1/messages", "/v1/chat/completions"];

test.each([
  ["`api: chat`", { api: "chat" }, [], [CHAT, CHAT]],
  ["a server with no Messages", {}, ["Not Found", 404], [MESSAGES, CHAT, CHAT]],
  [
    "a field of `body` that only it has",
    { with: { body: { seed: 1 } } },
    ["seed: Extra inputs are not permitted"],
    [MESSAGES, CHAT, CHAT],
  ],
])("the compatible API is spoken for %s", async (_, provider, refusal, paths) => {
  const answer = (_body, response) => (response.req.url === CHAT ? said("ok") : refuse(response, ...refusal));
  const { output, requests } = await runAgainst(answer, { provider, tasks: TWO_TASKS });
  expect({ output, paths: requests.map(({ url }) => url) }).toEqual({ output: "ok", paths });
});

test("a wrong address is reported as Messages met it", async () => {
  const { ask } = await overMessages((_, response) => refuse(response, `no ${response.req.url}`, 404));
  expect((await ask()).failed).toMatch(/no \/v1\/messages \(check base_url/);
});

test.each(["", "/v1"])("doctor finds the model at a base_url that ends in %j", async (path) => {
  const url = await serve(({ url, headers }, response) => {
    if (url !== "/v1/models?limit=1000") return refuse(response, "Not Found", 404);
    if (headers["x-api-key"] !== KEY || !headers["anthropic-version"]) return refuse(response, "No key.", 401);
    response.end(JSON.stringify({ data: [{ type: "model", id: "claude-test-20261221" }], has_more: false }));
  });
  const { code, stdout } = await projectAt(url + path).run("doctor spec.yaml");
  expect(stdout).toContain('the model "claude-test" is listed');
  expect(code).toBe(0);
});

test("a limit in `body` holds, flex is not asked for, and an empty prompt is not sent blank", async () => {
  const { requests } = await runAgainst(() => answered("ok"), {
    provider: { with: { body: { max_tokens: 500 } } },
    tier: { service_tier: "flex" },
    tasks: [{ run: "true" }, { prompt: "{previous}" }],
  });
  expect(requests[0].body).toMatchObject({ max_tokens: 500, messages: [{ content: [{ text: "(empty)" }] }] });
  expect(requests[0].body).not.toHaveProperty("service_tier");
});

test("a choice that comes back with other capitals is taken, unless it could be either of two", async () => {
  const ask = (choices) => {
    const schema = { type: "object", properties: { all: { type: "array", items: { enum: choices } } } };
    return runAgainst(() => answered('{"all":["High","low"]}'), { tasks: [{ prompt: "Rate.", schema }] });
  };
  expect((await ask(["high", "low"])).output).toEqual({ all: ["high", "low"] });
  expect((await ask(["high", "HIGH", "low"])).code).toBe(1);
});
