import type { IncomingMessage } from "node:http";
import type { ModelFault } from "@wavework/sdk";
import type { Endpoint } from "./endpoint.ts";
import { type HttpRequest, isErrorStatus, transfer } from "./transfer.ts";

/** `Response` refuses a body with these statuses, and refuses any status outside the standard's range. */
const BODILESS_STATUSES = [204, 205, 304];
const isStandardStatus = (status: number) => status >= 200 && status <= 599;

/** How the adapter's `fetch`, or a body that it returned, fails. */
export class TransferError extends Error {
  readonly fault: ModelFault;

  constructor(fault: ModelFault) {
    // The openai client would drop an error whose message mentions a timeout, so the details stay in `fault`.
    super("the transfer failed");
    this.fault = fault;
  }
}

/**
 * A `fetch` over the endpoint's sockets, proxy, timeouts and limit on size. It takes a request's method, path and
 * body. The host and headers are always the endpoint's: a client library fills its own from the environment, and
 * would send one vendor's credentials to another.
 */
export function fetchThrough(endpoint: Endpoint) {
  return async (url: string | URL | Request, { method = "GET", body, signal }: RequestInit = {}): Promise<Response> => {
    if (url instanceof Request || (body != null && typeof body !== "string")) {
      throw new TypeError("the fetch adapter takes only a URL and a body of text");
    }
    const route = { method, pathname: new URL(url).pathname };
    return fetchResponse(endpoint, { body: body ?? "", signal, route });
  };
}

/** Resolves as soon as the headers have arrived. */
function fetchResponse(endpoint: Endpoint, request: HttpRequest): Promise<Response> {
  return new Promise((resolve, reject) => {
    let end: (error?: unknown) => void = reject;
    const transferred = transfer(endpoint, request, (response, skipRest) => {
      const status = Number(response.statusCode);
      const body = bodyStream(async () => {
        skipRest();
        // The next request can then use the same socket.
        await transferred;
      });
      // Half of an error's description is still worth reading.
      end = isErrorStatus(status) ? () => body.end() : body.end;
      if (isStandardStatus(status)) resolve(toResponse(status, response, body.stream));
      else reject(new TransferError({ failed: `HTTP ${status}`, kind: "transient" }));
      return body.push;
    }).then(
      (fault) => end(fault && new TransferError(fault)),
      (reason) => end(reason),
    );
  });
}

function toResponse(status: number, { headers }: IncomingMessage, body: ReadableStream): Response {
  const pairs = Object.entries(headers).map(([name, value]): [string, string] => [name, String(value)]);
  return new Response(BODILESS_STATUSES.includes(status) ? null : body, { status, headers: pairs });
}

/** A stream that fails only after its reader has had every piece. A plain one would drop those that are queued. */
function bodyStream(onCancel: () => Promise<void>) {
  let controller: ReadableStreamDefaultController<Uint8Array>;
  let cancelled = false;
  let failure: unknown;
  function failIfDrained() {
    if (failure !== undefined && controller.desiredSize === 1) controller.error(failure);
  }
  const stream = new ReadableStream<Uint8Array>({
    start(given) {
      controller = given;
    },
    pull: failIfDrained,
    cancel() {
      cancelled = true;
      return onCancel();
    },
  });
  return {
    stream,
    push: (bytes: Uint8Array) => controller.enqueue(bytes),
    end(error?: unknown) {
      if (cancelled) return;
      if (error === undefined) return controller.close();
      failure = error;
      failIfDrained();
    },
  };
}
