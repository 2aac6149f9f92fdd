import { describe, expect, test } from "vitest";
import { serve } from "../support/model-server.ts";
import { calling, withServers } from "./support/mcp.ts";
import { answer } from "./support/mcp-raw-server.mjs";
import { program } from "./support/processes.ts";

const overStdio = () => program("mcp-raw-server.mjs", "stdio");

async function overHttp(type, frame = (json) => json) {
  const url = await serve(async (request, response) => {
    if (request.method !== "POST") return response.writeHead(405).end();
    const json = answer(Buffer.concat(await request.toArray()).toString());
    if (!json) return response.writeHead(202).end();
    response.writeHead(200, { "content-type": type }).end(frame(json));
  });
  return { url };
}

/** What the model is told when it makes this call. */
async function resultOf(server, call) {
  const model = await calling(call);
  const { code, stderr } = await withServers({ s: await server() }, ["s"], model).run("run spec.yaml");
  expect(code, stderr).toBe(0);
  return model.requests.at(-1).results[0];
}

function given(texts, structuredContent, more = {}) {
  const result = { content: texts.map((text) => ({ type: "text", text })), structuredContent, ...more };
  return resultOf(overStdio, { name: "s__give", input: { result: JSON.stringify(result) } });
}

describe("structured content", () => {
  const rows = { rows: [{ id: 1 }, { id: 2 }], total: 2 };

  test.each([
    ["a summary", ["Found 2 rows"], rows],
    ["no text", [], rows],
    ["a part of it", ['{"total":2}'], rows],
    ["its value, without the name", ["72"], { fahrenheit: 72 }],
    ["words that mention its value", ["2 of 3 done"], { result: 2 }],
    ["fewer items", ["ebb"], { result: ["ebb", "flow"] }],
  ])("is added to %s", async (_, texts, data) => {
    expect(await given(texts, data)).toBe([...texts, JSON.stringify(data)].join("\n"));
  });

  test.each([
    ["its JSON", [JSON.stringify(rows)], rows],
    ["its JSON, indented and in another order", [JSON.stringify({ total: 2, rows: rows.rows }, null, 2)], rows],
    ["its JSON, in a second part", ["Found 2 rows", JSON.stringify(rows)], rows],
    ["its JSON, between words", [`Found:\n\`\`\`json\n${JSON.stringify(rows)}\n\`\`\``], rows],
    ["the text that it wraps", ["high water"], { result: "high water" }],
    ["the number that it wraps", ["5"], { result: 5 }],
    ["the list that it wraps, a part an item", ['{"id": 1}', '{"id": 2}'], { result: rows.rows }],
  ])("is not repeated after %s", async (_, texts, data) => {
    expect(await given(texts, data)).toBe(texts.join("\n"));
  });

  test("comes with a tool's error too", async () => {
    expect(await given(["Refused"], { wait: 30 }, { isError: true })).toBe('Error: Refused\n{"wait":30}');
  });
});

describe.each([
  ["stdio", overStdio],
  ["HTTP, as JSON", () => overHttp("application/json")],
  [
    "HTTP, as events",
    () => overHttp("text/event-stream", (json) => `id: 1\ndata: ${json.replace(",", ",\r\ndata: ")}\n\n`),
  ],
])("over %s, long numbers stay exact", (_, server) => {
  test("in a result, which is still held to its schema", async () => {
    expect(await resultOf(server, "s__order")).toBe('{"id":1234567890123456789,"rate":0.12345678901234567891}');
  });

  test("in arguments, where a string of digits stays a string", async () => {
    const input = '{"ids":[1234567890123456789],"note":"1234567890123456789"}';
    expect(await resultOf(server, { name: "s__echo", input })).toContain(`"arguments":${input}`);
  });
});
