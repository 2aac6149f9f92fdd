import { expect, test } from "vitest";
import { readTool, said, wire } from "./wire.ts";

const review = { approved: { type: "boolean" }, findings: { type: "array", items: { type: "string" } } };

test.each([
  ["a review under any name", "openai", "verdict", review, true],
  ["a review, to a server that is known to lose its tools", "vllm", "review", review, false],
  ["another shape that is named review", "openai", "review", { a: { type: "string" } }, false],
  ["a wider shape", "openai", "answer", { ...review, notes: { type: "string" } }, false],
])("whether the schema is sent beside tools: %s", async (_, type, name, properties, isSent) => {
  const { ask, requests } = await wire(() => said("{}"), { type, api: "chat" });
  const schema = { type: "object", properties, required: Object.keys(properties) };
  await ask({ format: { name, schema }, tools: [readTool] });
  expect("response_format" in requests[0].body).toBe(isSent);
});
