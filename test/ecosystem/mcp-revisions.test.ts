import { createMcpHandler } from "@modelcontextprotocol/server";
import { expect, test } from "vitest";
import { serve } from "../support/model-server.ts";
import { calling, scripted, withServers } from "./support/mcp.ts";
import { createServer } from "./support/mcp-new-server.mjs";
import { expectGone, program } from "./support/processes.ts";

/** Serves the new revision over HTTP. `refuseHandshake` answers `initialize` in the library's place. */
async function overHttp(refuseHandshake) {
  const handler = createMcpHandler(createServer, { legacy: "reject" });
  const url = await serve(async (request, response) => {
    const { method, headers } = request;
    const body = method === "POST" ? Buffer.concat(await request.toArray()).toString() : undefined;
    if (headers["x-team"] !== "tides") return response.writeHead(401).end();
    if (refuseHandshake && body?.includes('"initialize"')) return refuseHandshake(response);
    const reply = await handler.fetch(new Request(url, { method, headers, body }));
    response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(await reply.text());
  });
  return { url, headers: { "x-team": "tides" } };
}

test.each([
  ["stdio", () => program("mcp-new-server.mjs", "stdio")],
  ["HTTP", () => overHttp()],
  ["HTTP, where the handshake gets a bare 404", () => overHttp((response) => response.writeHead(404).end())],
])("a server that speaks only revision 2026-07-28 works over %s", async (_, server) => {
  const model = await calling({ name: "s__tide", input: { port: "Brest" } });
  const result = await withServers({ s: await server() }, ["s"], model).json("run spec.yaml");
  expect(result.output).toBe('High water at Brest\n{"metres":4.2}');
});

test("an older server that would exit at the new revision's first request starts once, and works", async () => {
  const folder = withServers({ s: scripted() }, ["s/env_names"], await calling("s__env_names"));
  expect((await folder.json("run spec.yaml")).output).toBe("the other one");
  const serverAndChild = folder.read("pids").trim().split("\n");
  expect(serverAndChild).toHaveLength(2);
});

test("an older server that refuses the handshake is quoted, and leaves no process", async () => {
  const folder = withServers({ s: scripted("unwilling") }, ["s"], await calling());
  expect((await folder.run("run spec.yaml")).stderr).toMatch(/"s" did not start: .*the licence has run out/);
  await expectGone(folder.read("pids").trim().split("\n"));
});

test("a server that speaks only a later revision is refused for its version", async () => {
  const url = await serve(async (request, response) => {
    const { id } = JSON.parse(Buffer.concat(await request.toArray()).toString());
    const error = { code: -32022, message: "Unsupported protocol version", data: { supported: ["2099-01-01"] } };
    response.writeHead(400, { "content-type": "application/json" }).end(JSON.stringify({ jsonrpc: "2.0", id, error }));
  });
  const { stderr } = await withServers({ s: { url } }, ["s"], await calling()).run("run spec.yaml");
  expect(stderr).toMatch(/"s" did not start: .*Unsupported protocol version/);
});
