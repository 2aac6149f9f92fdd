import { type ModelFault, stringifyJson } from "@wavework/sdk";
import OpenAI, { APIConnectionError, APIError } from "openai";
import type { Endpoint } from "../endpoint.ts";
import { httpFault } from "../faults.ts";
import { fetchThrough, TransferError } from "../fetch-adapter.ts";

type BuildRequest = OpenAI["buildRequest"];

class StatusError extends APIError {
  readonly fault: ModelFault;

  constructor(status: number, body: string, headers: Headers) {
    super(status, undefined, body, headers);
    this.fault = httpFault(status, body, Object.fromEntries(headers));
  }
}

/** The openai package's client, for all of one connection's requests. */
export class Client extends OpenAI {
  readonly #fetch: ReturnType<typeof fetchThrough>;

  constructor(baseUrl: URL, endpoint: Endpoint) {
    const fetch = fetchThrough(endpoint);
    super({
      baseURL: baseUrl.origin + baseUrl.pathname,
      fetch,
      // The endpoint adds the connection's key, if it has one. The client will not start without a key of its own.
      apiKey: "set-by-the-endpoint",
      adminAPIKey: null,
      organization: null,
      project: null,
      // The engine retries.
      maxRetries: 0,
      logLevel: "off",
    });
    this.#fetch = fetch;
  }

  /**
   * The client's own JSON would round a schema's exact numbers. Its own headers are slow to build, and would not be
   * sent. A file upload will need `super.buildRequest`.
   */
  override async buildRequest({
    method,
    path,
    query,
    body,
    signal,
  }: Parameters<BuildRequest>[0]): ReturnType<BuildRequest> {
    const req = { method, signal, headers: new Headers(), body: body === undefined ? undefined : stringifyJson(body) };
    return { req, url: this.buildURL(path, query as Record<string, unknown> | undefined), timeout: this.timeout };
  }

  /** The endpoint has the timeouts. The client's own would also leave a listener on the caller's signal for good. */
  override fetchWithTimeout(url: string | URL | Request, init?: RequestInit): Promise<Response> {
    return this.#fetch(url, init);
  }

  /** The client's own errors keep only a body's `error` field, and other servers describe a fault elsewhere. */
  protected override makeStatusError(status: number, json: object, text: string | undefined, headers: Headers) {
    return new StatusError(status, text ?? stringifyJson(json), headers);
  }
}

/** The fault behind an error of the client, or of a body that it returned. Any other error is thrown again. */
export function faultOf(error: unknown): ModelFault {
  const cause = error instanceof APIConnectionError ? error.cause : error;
  if (cause instanceof StatusError || cause instanceof TransferError) return cause.fault;
  throw cause;
}
