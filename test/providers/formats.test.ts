import { expect, test } from "vitest";
import { readTool, said, wire } from "./wire.ts";

const object = (properties, required = Object.keys(properties)) => ({ type: "object", properties, required });
const closed = (schema) => ({ ...schema, additionalProperties: false });
const text = { type: "string" };
const simple = object({ a: text });
const format = { name: "answer", schema: simple };

async function sentFormat(type, schema, { options = {}, tools = [], name = "answer" } = {}) {
  const { ask, requests } = await wire(() => said("{}"), { type, options, api: "chat" });
  await ask({ format: { name, schema }, tools });
  return requests[0].body.response_format;
}

test("a schema is strict when every property is required", async () => {
  const list = (items) => ({ type: "array", items });
  expect((await sentFormat("openai", object({ rows: list(simple) }))).json_schema).toEqual({
    name: "answer",
    strict: true,
    schema: closed(object({ rows: list(closed(simple)) })),
  });
});

test.each([
  ["an optional property", object({ a: text, b: text }, ["a"])],
  ["a free map", object({ a: { type: "object" } })],
  ["open properties", { ...simple, additionalProperties: text }],
  ["oneOf", object({ a: { oneOf: [text, simple] } })],
])("a schema with %s goes as it is, and Anthropic gets none", async (_, schema) => {
  expect((await sentFormat("azure", schema)).json_schema).toEqual({ name: "answer", strict: false, schema });
  expect(await sentFormat("anthropic", schema)).toBeUndefined();
});

test("a keyword is dropped only for an API that refuses it, and never a property of the same name", async () => {
  const schema = object({ minimum: { type: "integer", minimum: 1, default: 1 } });
  const sent = async (type) => (await sentFormat(type, schema)).json_schema.schema.properties.minimum;
  expect(await sent("azure")).toEqual({ type: "integer", minimum: 1 });
  expect(await sent("anthropic")).toEqual({ type: "integer" });
  expect(await sent("llamacpp")).toEqual(schema.properties.minimum);
});

test("a list at the root goes only to servers that take one", async () => {
  const schema = { type: "array", items: text };
  expect((await sentFormat("llamacpp", schema)).json_schema.schema).toEqual(schema);
  expect(await sentFormat("azure", schema)).toBeUndefined();
  expect(await sentFormat("deepseek", schema)).toBeUndefined();
  expect(await sentFormat("deepseek", simple)).toEqual({ type: "json_object" });
});

test("a format is left out where it would stop tool calls, unless the user insists", async () => {
  const tools = [readTool];
  expect(await sentFormat("vllm", simple, { tools, name: "review" })).toBeUndefined();
  expect(await sentFormat("openai", simple, { tools })).toBeUndefined();
  expect(await sentFormat("azure", simple, { tools })).toBeDefined();
  expect(await sentFormat("vllm", simple, { tools, options: { structured_output: "json_schema" } })).toBeDefined();
  expect(await sentFormat("azure", simple, { options: { structured_output: "prompt" } })).toBeUndefined();
});

/** A server that refuses each request for which `complaint` has words. */
const picky = (complaint) =>
  wire((body, response) => {
    const message = complaint(body);
    return message ? response.writeHead(400).end(JSON.stringify({ error: { message } })) : said("ok");
  });

test("each part that a server refuses is changed once, and remembered", async () => {
  const { ask, requests } = await picky((body) => {
    const field = ["response_format", "stream_options", "max_tokens"].find((name) => name in body);
    return field && `Unsupported parameter: ${field}`;
  });
  expect(await ask({ format, maxOutputTokens: 5 })).toEqual({ text: "ok" });
  expect(await ask({ format, maxOutputTokens: 5 })).toEqual({ text: "ok" });
  expect(requests).toHaveLength(5);
  expect(requests[4].body.max_completion_tokens).toBe(5);
});

test("one refused schema doesn't cost the next its format", async () => {
  const { ask, requests } = await picky((body) => body.response_format?.json_schema.name === "odd" && "Invalid schema");
  expect(await ask({ format: { ...format, name: "odd" } })).toEqual({ text: "ok" });
  await ask({ format });
  expect(requests.map(({ body }) => body.response_format?.json_schema.name)).toEqual(["odd", undefined, "answer"]);
});

test("a refusal for another cause is reported, and teaches nothing", async () => {
  const { ask, requests } = await picky((body) => body.temperature && "Bad temperature");
  expect(await ask({ format, temperature: 9 })).toEqual({ kind: "rejected", failed: "HTTP 400: Bad temperature" });
  await ask({ format });
  expect(requests.at(-1).body.response_format).toBeDefined();
});

test("a token cap that is too high keeps its name and its message", async () => {
  const { ask, requests } = await picky((body) => body.max_tokens && "max_tokens must be at most 8192");
  expect((await ask({ maxOutputTokens: 99_999 })).failed).toContain("at most 8192");
  expect(requests.map(({ body }) => body.max_tokens)).toEqual([99_999, 49_999, 24_999, 12_499, 6249, 3124, 1562]);
});
