// An MCP server that works on the text of messages, so that it rounds no number. Run, it serves on its standard streams.
import { createInterface } from "node:readline";

const tool = (name, more) => ({ name, inputSchema: { type: "object" }, annotations: { readOnlyHint: true }, ...more });
const tools = [
  tool("give"),
  tool("echo"),
  tool("order", { outputSchema: { type: "object", properties: { id: { type: "integer" } }, required: ["id"] } }),
];

function resultOf({ method, params }, json) {
  const serverInfo = { name: "raw", version: "1" };
  if (method === "initialize") return JSON.stringify({ ...params, capabilities: { tools: {} }, serverInfo });
  if (method === "tools/list") return JSON.stringify({ tools });
  if (params.name === "give") return params.arguments.result;
  if (params.name === "echo") return JSON.stringify({ content: [{ type: "text", text: json }] });
  return '{"content":[],"structuredContent":{"id":1234567890123456789,"rate":0.12345678901234567891}}';
}

/** The JSON that answers a message's JSON, if it needs an answer. */
export function answer(json) {
  const message = JSON.parse(json);
  if (message.id === undefined) return undefined;
  return `{"jsonrpc":"2.0","id":${JSON.stringify(message.id)},"result":${resultOf(message, json)}}`;
}

if (process.argv[2] === "stdio") {
  createInterface({ input: process.stdin }).on("line", (line) => console.log(answer(line) ?? ""));
}
