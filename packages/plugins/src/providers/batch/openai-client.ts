// The openai package's client, for files and batches. A model's reply does without it, since it is slow to start.

import { LONGEST_TIMER_MS } from "@wavework/sdk";
import OpenAI, { APIConnectionError } from "openai";
import type { ServiceHttp } from "./http.ts";

/** Returns a function that runs `call` on a client, and throws a `ServiceFault` as `http` does. */
export function openClient(baseUrl: URL, http: ServiceHttp) {
  /** The headers are the connection's. The client fills its own from the environment, which may be another vendor's. */
  async function fetch(url: string | URL | Request, init?: RequestInit): Promise<Response> {
    const request = new Request(url, init);
    const body = request.method === "GET" ? undefined : Buffer.from(await request.arrayBuffer());
    try {
      const bytes = await http.bytes(new URL(request.url), body, request.headers.get("content-type") ?? undefined);
      return new Response(bytes, { headers: { "content-type": "application/json" } });
    } catch (fault) {
      // The client would drop an error whose message mentions a timeout.
      throw Object.assign(new Error("the request failed"), { fault });
    }
  }

  const client = new OpenAI({
    baseURL: baseUrl.origin + baseUrl.pathname,
    defaultQuery: Object.fromEntries(baseUrl.searchParams),
    // Without `Response`, the client would try this function on a data: URL before an upload.
    fetch: Object.assign(fetch, { Response }),
    apiKey: "set-by-the-connection",
    maxRetries: 0,
    // The connection has timeouts of its own.
    timeout: LONGEST_TIMER_MS,
    logLevel: "off",
  });
  return <Value>(call: (client: OpenAI) => PromiseLike<Value>): Promise<Value> =>
    Promise.resolve(call(client)).catch((error) => {
      throw (error instanceof APIConnectionError && Object(error.cause).fault) || error;
    });
}
