// The protocol's reference server, behind a bearer token on loopback. Prints its URL, and when its session ends.
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { createRequire } from "node:module";

const entry = import.meta.resolve("@modelcontextprotocol/server-everything/dist/server/index.js");
const { StreamableHTTPServerTransport } = createRequire(entry)("@modelcontextprotocol/sdk/server/streamableHttp.js");
const transport = new StreamableHTTPServerTransport({
  sessionIdGenerator: randomUUID,
  onsessionclosed: () => console.log("session ended"),
});
await (await import(entry)).createServer().server.connect(transport);

const server = createServer((request, response) => {
  if (request.headers.authorization === "Bearer right-0123456789") transport.handleRequest(request, response);
  else response.writeHead(401).end();
}).listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}/mcp`));
