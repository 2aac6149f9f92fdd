// A 403 may be about one prompt, one model, the account's credit or the key.
import { expect, test } from "vitest";
import { batchProject, FANOUT, ONE_TASK } from "../fanout/support.ts";
import { latch, modelServer } from "../support/model-server.ts";
import { project } from "../support/project.ts";
import { failure } from "./responses-events.ts";
import { recordingServer, sse } from "./wire.ts";

const forbidden = (message, more = {}) => ({ status: 403, error: { message, ...more } });
const WAIT = `${FANOUT} --wait`;
const ONE = { tasks: [{ id: "a", prompt: "Hi." }] };

test.each([
  forbidden("This model requires moderation. Your input was flagged for violence"),
  forbidden("Request blocked: prompt injection patterns detected"),
  forbidden("Request blocked by a guardrail: an API key was found"),
  forbidden("Stopped.", { code: "misalignment_policy_violation" }),
  forbidden("Denied.", { metadata: { error_type: "content_policy_violation" } }),
  forbidden("Content violates usage guidelines. Team: t, API key ID: k, Model: m, Failed check: SAFETY_CHECK_TYPE_BIO"),
  forbidden("Refused by the model under your account's policy."),
  { status: 400, error: { code: "content_filter", message: "The response was filtered." } },
])("a first row that gets %j fails once, and the batch goes on", async (refusal) => {
  const model = await modelServer(({ prompt }) => (prompt === "say w0" ? refusal : { json: {} }));
  const spec = {
    ...ONE_TASK,
    tiers: { balanced: { fallback: "fast" } },
    tasks: [{ ...ONE_TASK.tasks[0], schema: { type: "object" } }],
  };
  const { rows } = await batchProject({ spec, env: model.env }).json(`${WAIT} --concurrency 1`);
  expect(rows).toMatchObject({ failed: 1, done: 2 });
  expect(model.requests).toHaveLength(3);
});

test("a 403 with no cause fails only its row if the server answers others, however late", async () => {
  const refused = latch();
  const model = await modelServer(async ({ prompt }, response) => {
    if (prompt !== "say w0") return refused.opened.then(() => "ok");
    response.on("finish", refused.open);
    return forbidden("Forbidden");
  });
  const { rows } = await batchProject({ rows: 30, env: model.env }).json(WAIT);
  expect(rows).toMatchObject({ failed: 1, done: 29 });
  expect(model.requests).toHaveLength(30);
});

test.each([
  [forbidden("Forbidden"), 1, "the key was rejected"],
  [forbidden("Your API key was reported as leaked."), 1, "the key was rejected"],
  [forbidden("This account is suspended for a violation of our terms."), 1, "the key was rejected"],
  [forbidden("Key limit exceeded (monthly limit)."), 3, "the quota is spent"],
  [forbidden("This model is not available in your region."), 1, /^HTTP 403: This model is not available/],
])("%j for every row stops the batch, and fails no row", async (refusal, code, reason) => {
  const model = await modelServer(() => refusal);
  const ended = await batchProject({ rows: 50, env: model.env }).json(WAIT);
  expect(ended).toMatchObject({ code, reason: expect.stringMatching(reason), rows: { failed: 0, pending: 50 } });
  expect(model.requests.length).toBeLessThanOrEqual(8);
});

test("a key that is withdrawn midway stops the batch", async () => {
  const model = await modelServer(({ prompt }) => (prompt === "say w0" ? "ok" : forbidden("Forbidden")));
  const { reason, rows } = await batchProject({ rows: 50, env: model.env }).json(`${WAIT} --concurrency 1`);
  expect(reason).toContain("the key was rejected");
  expect(rows).toMatchObject({ done: 1, failed: 19, pending: 30 });
});

test("scattered refusals never add up to a rejected key", async () => {
  const model = await modelServer(({ prompt }) => (/[13579]$/.test(prompt) ? forbidden("Forbidden") : "ok"));
  const { rows } = await batchProject({ rows: 50, env: model.env }).json(`${WAIT} --concurrency 1`);
  expect(rows).toMatchObject({ done: 25, failed: 25 });
});

test.each([
  forbidden("This model is not available in your region."),
  forbidden("Country, region, or territory not supported", { code: "unsupported_country_region_territory" }),
  forbidden("This key is not allowed to access the model m."),
  { status: 400, error: { message: "User location is not supported for the API use." } },
])("a model that answers %j gives way to its fallback", async (refusal) => {
  const { env } = await modelServer(({ body }) => (body.model === "m" ? refusal : "from the fallback"));
  const spec = { ...ONE, tiers: { balanced: { model: "m", fallback: "fast" } } };
  expect((await project({ "spec.yaml": spec }, env).json("run spec.yaml")).output).toBe("from the fallback");
});

test.each(["enforced_spend_limit_reached", "contract_spend_limit_reached"])(
  "Anthropic's %s stops the run after one request",
  async (error_code) => {
    const error = { type: "rate_limit_error", message: "Limit reached.", details: { error_code } };
    const { env, requests } = await modelServer(() => ({ status: 429, error }));
    const { code, reason } = await project({ "spec.yaml": ONE }, env).json("run spec.yaml");
    expect(code).toBe(3);
    expect(reason).toContain("the quota is spent");
    expect(requests).toHaveLength(1);
  },
);

test.each([
  ["responses", failure("error", "misalignment_policy_violation")],
  ["responses", failure("response.failed", "misalignment_policy_violation")],
  ["chat", [{ error: { code: "misalignment_policy_violation", message: "It went wrong." } }]],
])("a safety block inside a %s stream is not sent again", async (api, events) => {
  const { url, requests } = await recordingServer(() => sse(...events));
  const spec = { ...ONE, providers: { openai: { api, base_url: url } } };
  const { tasks } = await project({ "spec.yaml": spec }).json("run spec.yaml");
  expect(tasks.a.reason).toContain("It went wrong.");
  expect(requests).toHaveLength(1);
});
