import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { openEndpoint } from "./endpoint.ts";
import { fetchThrough, TransferError } from "./fetch-adapter.ts";

async function adapterFor(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const url = new URL(`http://127.0.0.1:${server.address().port}/v1/responses`);
  const endpoint = await openEndpoint(url, {}, { connection: { name: "p" }, env: {} });
  return { url, endpoint };
}

test("a request has its own method and path", async () => {
  const { url, endpoint } = await adapterFor((request, response) => response.end(`${request.method} ${request.url}`));
  const response = await fetchThrough(endpoint)(new URL("/v1/files", url));
  expect(await response.text()).toBe("GET /v1/files");
});

test("a slow reader gets every piece that arrived before the connection broke", async () => {
  const { url, endpoint } = await adapterFor((_, response) => response.write("half", () => response.destroy()));
  let closed: Promise<unknown> | undefined;
  function open(...args) {
    const request = endpoint.open(...args);
    closed = once(request, "close");
    return request;
  }
  const response = await fetchThrough({ ...endpoint, open })(url);
  await closed;
  await new Promise(setImmediate);
  const reader = response.body.getReader();
  expect(String((await reader.read()).value)).toBe("half");
  await expect(reader.read()).rejects.toBeInstanceOf(TransferError);
});
