import { expect, test } from "vitest";
import { toNumber } from "../../packages/sdk/src/index.ts";
import { wire } from "./wire.ts";

const ID = "1234567890123456789";
const calls = `"tool_calls":[{"id":"a","function":{"name":"read","arguments":{"id":${ID}}}}]`;

test.each([
  ["vllm", `{"choices":[{"message":{${calls}}}]}`],
  ["ollama", `{"message":{${calls}},"done":true}`],
])("arguments that %s sends as an object keep their digits", async (type, body) => {
  const { ask } = await wire(() => body, { type });
  expect((await ask()).calls[0].arguments).toBe(`{"id":${ID}}`);
});

test.each([{ api: "chat" }, { api: "responses" }, { type: "ollama" }])(
  "a schema's number is sent exactly with %j",
  async (setUp) => {
    const { ask, requests } = await wire(() => "", setUp);
    await ask({ tools: [{ name: "find", description: "Finds.", input: { const: toNumber(ID) } }] });
    expect(requests[0].text).toContain(`"const":${ID}`);
  },
);
