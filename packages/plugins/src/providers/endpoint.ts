import type { Agent, ClientRequest, RequestOptions } from "node:http";
import { urlToHttpOptions } from "node:url";
import type { Connection, ProviderContext } from "@wavework/sdk";
import { type Options, timeoutMs } from "./options.ts";
import { proxyFor } from "./proxy.ts";

/** Reasoning models think in silence, and local ones queue, for minutes. */
const DEFAULT_TIMEOUT = "5m";
const KEEP_ALIVE = { keepAlive: true, maxFreeSockets: Number.POSITIVE_INFINITY };

export type Destination = Pick<ProviderContext, "connection" | "env">;

/** All that a connection's requests share, worked out once. */
export interface Endpoint {
  /** Starts a request whose body will be `bytes` long. */
  open(bytes: number): ClientRequest;
  /** The host of the proxy in between. */
  proxy?: string;
  firstByteMs: number;
  idleMs: number;
}

/** The address of a connection that `connect` has filled in. */
export function baseUrlOf({ name, baseUrl }: Connection): URL {
  if (baseUrl === undefined) throw new Error(`the provider ${name} was used before it was connected`);
  return new URL(baseUrl);
}

/** `path` below an API's root, with the root's query. */
export function urlUnder(baseUrl: URL, path: string): URL {
  const url = new URL(baseUrl);
  url.pathname = url.pathname.replace(/\/?$/, `/${path}`);
  return url;
}

export async function openEndpoint(url: URL, options: Options, { connection, env }: Destination, method = "POST") {
  // An `import` of node:http would load all of undici on newer Nodes.
  const http = process.getBuiltinModule(
    url.protocol === "https:" ? "node:https" : "node:http",
  ) as typeof import("node:http");
  const proxy = proxyFor(url, env);
  if (proxy && "failed" in proxy) throw new Error(proxy.failed);
  const { protocol, hostname, port, path } = urlToHttpOptions(url);
  const given = Object.entries(connection.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value]);
  const headers: Record<string, string> = {
    "content-type": "application/json",
    "user-agent": "wavework",
    ...(connection.apiKey && { authorization: `Bearer ${connection.apiKey}` }),
    ...Object.fromEntries(given),
  };
  const request: RequestOptions & { servername?: string } = {
    protocol,
    hostname,
    port,
    path,
    method,
    // Plain HTTP has no use for it, and the agent would work it out again for each request.
    ...(protocol === "http:" && !proxy && { servername: "" }),
    agent: proxy ? await proxyAgent(proxy, url) : new http.Agent(KEEP_ALIVE),
    headers,
  };
  // Node takes a list of headers as it is, which is much quicker. A proxy's agent must be able to add to them.
  const listed = Object.entries({ host: url.host, ...headers }).flat();
  return {
    open: (bytes) => http.request(proxy ? request : { ...request, headers: [...listed, "content-length", `${bytes}`] }),
    proxy: proxy?.host,
    firstByteMs: timeoutMs(options.first_byte_timeout ?? DEFAULT_TIMEOUT),
    idleMs: timeoutMs(options.idle_timeout ?? DEFAULT_TIMEOUT),
  } satisfies Endpoint;
}

async function proxyAgent(proxy: URL, url: URL): Promise<Agent> {
  return url.protocol === "https:"
    ? new (await import("https-proxy-agent")).HttpsProxyAgent(proxy, KEEP_ALIVE)
    : new (await import("http-proxy-agent")).HttpProxyAgent(proxy, KEEP_ALIVE);
}
