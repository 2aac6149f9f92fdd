import { expect, test } from "vitest";
import { outcomeOf, recordingServer, said, sse, wire } from "./wire.ts";

async function faultOf(status, body, headers = {}) {
  const text = typeof body === "string" ? body : JSON.stringify(body);
  const { ask } = await wire((_, response) => response.writeHead(status, headers).end(text));
  return ask();
}
const error = (message, more = {}) => ({ error: { message, ...more } });
const geminiLimit = (quotaId) => [
  error("You exceeded your current quota.", {
    code: 429,
    details: [{ violations: [{ quotaId }] }, { retryDelay: "7s" }],
  }),
];

test.each([
  ["quota", 429, error("Pay up.", { type: "insufficient_quota" })],
  ["quota", 429, error("Cap met.", { code: "project_spend_limit_exceeded" })],
  ["quota", 402, error("No credit.")],
  ["quota", 400, error("Your credit balance is too low to access the API.")],
  ["quota", 429, geminiLimit("GenerateRequestsPerDayPerProject")],
  ["rate_limit", 429, geminiLimit("GenerateRequestsPerMinutePerProject")],
  ["rate_limit", 429, error("Slow down.")],
  ["rate_limit", 200, error("Upstream is busy.", { code: 429 })],
  ["auth", 401, error("Bad key.")],
  ["auth", 400, [error("API key not valid.")]],
  ["unknown_model", 403, error("No access.", { code: "model_not_found" })],
  ["unknown_model", 404, { error: "model 'x' not found" }],
  ["unknown_model", 400, error("x is not a valid model ID")],
  ["too_large", 400, error("Too long.", { code: "context_length_exceeded" })],
  ["too_large", 400, error("Too long.", { type: "exceed_context_size_error" })],
  ["too_large", 400, { object: "error", message: "This model's maximum context length is 4096 tokens." }],
  ["too_large", 413, error("Request too large for the limit of a minute.", { code: "rate_limit_exceeded" })],
  ["transient", 498, error("No capacity.")],
  ["transient", 400, error("Bad call.", { code: "tool_use_failed", failed_generation: "insufficient_quota" })],
  ["transient", 529, ""],
  ["transient", 200, error("Something broke.")],
  ["blocked", 403, error("This model requires moderation, and the input was flagged.")],
  ["rejected", 400, error("Unsupported value.", { param: "temperature" })],
  ["rejected", 404, { detail: "Not Found" }],
])("%s: HTTP %i %j", async (kind, status, body) => {
  expect((await faultOf(status, body)).kind).toBe(kind);
});

test("a fault says what the server said, briefly", async () => {
  expect((await faultOf(400, [error("In a list.")])).failed).toBe("HTTP 400: In a list.");
  const page = `<html><title>Bad\nGateway</title><body>${"<p>filler</p>".repeat(50_000)}</body></html>`;
  expect((await faultOf(502, page)).failed).toBe("HTTP 502: Bad Gateway");
  expect((await faultOf(200, page)).failed).toMatch(/a web page \(check base_url\): Bad Gateway$/);
  expect((await faultOf(400, error("word ".repeat(1000)))).failed.length).toBeLessThan(700);
});

test("an error inside a stream keeps its kind", async () => {
  const outcome = await outcomeOf(sse({ error: { code: 402, message: "No credit." }, choices: [] }));
  expect(outcome.kind).toBe("quota");
});

test("the server's wait is read in each of its forms", async () => {
  const wait = async (headers, body = "") => (await faultOf(429, body, headers)).retryAfterMs;
  expect(await wait({ "retry-after": "2" })).toBe(2000);
  expect(await wait({ "retry-after": "2", "retry-after-ms": "1500" })).toBe(1500);
  expect(await wait({ "retry-after": new Date(Date.now() + 3_600_000).toUTCString() })).toBeGreaterThan(3_000_000);
  expect(await wait({ "retry-after": "soon" })).toBeUndefined();
  expect(await wait({}, geminiLimit("PerMinute"))).toBe(7000);
});

test("a kept-alive socket that the server resets is transient, and the next request works", async () => {
  const { ask } = await wire((body, response) => (body.model === "m" ? said("ok") : response.socket.resetAndDestroy()));
  await ask();
  expect(await ask({ model: "reset" })).toEqual({ kind: "transient", failed: expect.stringContaining("ECONNRESET") });
  expect(await ask()).toEqual({ text: "ok" });
});

test.each(["chat", "responses"])("%s follows no redirect", async (api) => {
  const elsewhere = await recordingServer(() => said("ok"));
  const { ask } = await wire((_, response) => response.writeHead(307, { location: elsewhere.url }).end(), { api });
  expect(await ask()).toEqual({ kind: "rejected", failed: expect.stringContaining(`redirect to ${elsewhere.url}`) });
  expect(elsewhere.requests).toEqual([]);
});
