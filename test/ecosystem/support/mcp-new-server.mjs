// A server of the protocol's own library that speaks only revision 2026-07-28. Run, it serves on its standard streams.
import { fromJsonSchema, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

export function createServer() {
  const server = new McpServer({ name: "new", version: "1" });
  const inputSchema = fromJsonSchema({ type: "object", properties: { port: { type: "string" } } });
  server.registerTool("tide", { inputSchema, annotations: { readOnlyHint: true } }, ({ port }) => ({
    content: [{ type: "text", text: `High water at ${port}` }],
    structuredContent: { metres: 4.2 },
  }));
  return server;
}

if (process.argv[2] === "stdio") serveStdio(createServer, { legacy: "reject" });
