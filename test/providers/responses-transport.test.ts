// The Responses API goes through the openai client and a fetch adapter. Faults must read as they do over Chat.
import { getEventListeners } from "node:events";
import { expect, test } from "vitest";
import { providers } from "../../packages/plugins/src/providers/plugin.ts";
import { message, streamOf } from "./responses-events.ts";
import { recordingServer, sse, wire } from "./wire.ts";

const events = streamOf([message("héllo")]);
const whole = sse(...events);
const half = sse(...events.slice(0, 2));
const overResponses = (answer, options = {}) => wire(answer, { api: "responses", options });
const resultOf = async (answer, options = {}) => (await overResponses(answer, options)).ask();
const writeThenDrop = (response, text) => void response.write(text, () => response.destroy());

test("requests share one socket, and leave no listener on their signal", async () => {
  const { ask, requests } = await overResponses(() => whole);
  const { signal } = new AbortController();
  for (let count = 0; count < 3; count++) expect(await ask({}, signal)).toMatchObject({ text: "héllo" });
  expect(new Set(requests.map(({ socket }) => socket)).size).toBe(1);
  expect(getEventListeners(signal, "abort")).toEqual([]);
});

test("the address keeps its query, and the connection's key is the one sent", async () => {
  const { url, requests } = await recordingServer(() => whole);
  const provider = providers.providers["openai-compatible"];
  const declared = { name: "p", baseUrl: `${url}/v1?api-version=preview`, api: "responses", apiKey: "own-key" };
  const request = { model: "m", instructions: "", messages: [{ role: "user", text: "hi" }], tools: [] };
  const connection = provider.connect(declared, {});
  await provider.run({}, { request, connection, env: {}, signal: new AbortController().signal });
  expect(requests[0].url).toBe("/v1/responses?api-version=preview");
  expect(requests[0].headers.authorization).toBe("Bearer own-key");
  expect(Object.keys(requests[0].headers).filter((name) => name.startsWith("x-"))).toEqual([]);
});

test("a character that is split between two pieces is read whole", async () => {
  const bytes = Buffer.from(whole);
  const middle = bytes.lastIndexOf("é", bytes.indexOf("response.completed")) + 1;
  const answer = (_, response) => {
    response.write(bytes.subarray(0, middle));
    response.end(bytes.subarray(middle));
  };
  expect(await resultOf(answer)).toMatchObject({ text: "héllo" });
});

test.each([
  ["drops the connection", (_, response) => writeThenDrop(response, whole)],
  ["leaves the stream open", (_, response) => void response.write(whole)],
])("a finished reply is kept though the server then %s", async (_, answer) => {
  expect(await resultOf(answer)).toMatchObject({ text: "héllo" });
});

test.each([
  ["a drop", (_, response) => writeThenDrop(response, half), /the connection broke/],
  ["silence", (_, response) => void response.write(half), /idle_timeout of 0.2 s/],
])("a reply that stops at %s may be billed", async (_, answer, failed) => {
  const result = await resultOf(answer, { idle_timeout: "200ms" });
  expect(result).toMatchObject({ failed: expect.stringMatching(failed), kind: "transient", begun: true });
});

test("no reply in time is not billed, and names the option", async () => {
  const result = await resultOf(() => undefined, { first_byte_timeout: "0m 300ms" });
  expect(result).toEqual({ failed: "no reply within the first_byte_timeout of 0.3 s", kind: "transient" });
});

test.each([
  ["a limit", 429, '{"error":{"message":"slow"}}', { "retry-after": "2" }],
  ["a body with no error field", 422, '{"detail":"bad field"}', {}],
  ["a web page", 502, "<html><title>Bad Gateway</title></html>", {}],
  ["a redirect", 307, "", { location: "/elsewhere" }],
  ["no content", 204, "", {}],
  ["a status outside the standard", 999, "", {}],
])("%s reads as it does over Chat", async (_, status, body, headers) => {
  const answer = (_, response) => void response.writeHead(status, headers).end(body);
  const overChat = await (await wire(answer, { api: "chat" })).ask();
  expect(overChat).toHaveProperty("failed");
  expect(await resultOf(answer)).toEqual(overChat);
});

test.each([
  ["breaks off", (response) => writeThenDrop(response, "no credit left")],
  ["never ends", (response) => void response.write("no credit left ".repeat(10_000))],
])("an error whose body %s is still described", async (_, write) => {
  const result = await resultOf((_, response) => write(response.writeHead(402)));
  expect(result).toMatchObject({ failed: expect.stringContaining("HTTP 402: no credit left"), kind: "quota" });
});

test.each([
  ["before the headers", (_, abort) => abort()],
  ["in the stream", (response, abort) => response.write(half, abort)],
])("an abort %s rejects with its reason", async (_, answer) => {
  const controller = new AbortController();
  const reason = new Error("stopped");
  const { ask } = await overResponses((_, response) => void answer(response, () => controller.abort(reason)));
  await expect(ask({}, controller.signal)).rejects.toBe(reason);
});
