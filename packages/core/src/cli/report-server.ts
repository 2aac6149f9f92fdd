import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type OutgoingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { messageOf } from "../diagnostics/diagnostic.ts";

export interface Watched {
  /** Changes whenever `data` would. */
  version(): string;
  page(): Promise<string>;
  data(): Promise<string>;
}

type Answer = [status: number, body: string, headers?: OutgoingHttpHeaders];

const HEADERS = {
  "cache-control": "no-store",
  "content-type": "text/plain; charset=utf-8",
  "cross-origin-resource-policy": "same-origin",
  "x-content-type-options": "nosniff",
  "x-frame-options": "DENY",
};

/**
 * Serves a report on loopback. Its secret path keeps out this machine's other users,
 * and the check of `Host` keeps out pages that point a name of their own at 127.0.0.1.
 */
export async function serveReport(watched: Watched): Promise<{ url: string; close(): void }> {
  const path = `/${randomUUID()}/`;

  async function answer({ method, url, headers }: IncomingMessage): Promise<Answer> {
    // Any port, since a forwarded one may differ from ours.
    if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/.test(headers.host ?? ""))
      return [403, "Only for 127.0.0.1 and localhost."];
    if (method !== "GET") return [405, "Only GET.", { allow: "GET" }];
    if (url === path) return [200, await watched.page(), { "content-type": "text/html; charset=utf-8" }];
    if (url !== `${path}data`) return [404, "Open the address that `wavework report --watch` printed."];
    const etag = `"${watched.version()}"`;
    if (headers["if-none-match"] === etag) return [304, ""];
    return [200, await watched.data(), { "content-type": "application/json", etag }];
  }

  const server = createServer(async (request, response) => {
    const [status, body, headers] = await answer(request).catch((error): Answer => [500, messageOf(error)]);
    response.writeHead(status, { ...HEADERS, ...headers }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`,
    close: () => server.close().closeAllConnections(),
  };
}
