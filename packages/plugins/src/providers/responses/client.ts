import { LONGEST_TIMER_MS, type ModelFault, stringifyJson } from "@wavework/sdk";
import OpenAI, { APIConnectionError, APIError } from "openai";
import type { Endpoint } from "../endpoint.ts";
import { httpFault } from "../faults.ts";
import { fetchThrough, TransferError } from "../fetch-adapter.ts";

class StatusError extends APIError {
  readonly fault: ModelFault;

  constructor(status: number, body: string, headers: Headers) {
    super(status, undefined, body, headers);
    this.fault = httpFault(status, body, Object.fromEntries(headers));
  }
}

/** The openai package's client, for all of one connection's requests. */
export class Client extends OpenAI {
  constructor(baseUrl: URL, endpoint: Endpoint) {
    super({
      baseURL: baseUrl.origin + baseUrl.pathname,
      fetch: fetchThrough(endpoint),
      // The endpoint adds the connection's key, if it has one. The client will not start without a key of its own.
      apiKey: "set-by-the-endpoint",
      adminAPIKey: null,
      organization: null,
      project: null,
      // The endpoint has the timeouts, and the engine retries.
      timeout: LONGEST_TIMER_MS,
      maxRetries: 0,
      logLevel: "off",
    });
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
