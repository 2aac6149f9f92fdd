// Requests to a batch service, whose answers are JSON or lines of JSON rather than a model's reply.

import type { IncomingMessage } from "node:http";
import { type ModelFault, type ProviderContext, parseJson } from "@wavework/sdk";
import { openEndpoint } from "../endpoint.ts";
import { httpFault } from "../faults.ts";
import type { Options } from "../options.ts";
import { isErrorStatus, transfer } from "../transfer.ts";

const MAX_RESULTS_MB = 2000;

/** Carries a fault out of a series of requests. */
export class ServiceFault extends Error {
  readonly fault: ModelFault;

  constructor(fault: ModelFault) {
    super(fault.failed);
    this.fault = fault;
  }
}

/** Each method throws a `ServiceFault`, which has `begun` unless the server surely did nothing. */
export interface ServiceHttp {
  /** A request with a body is a POST. */
  bytes(url: URL, body?: string | Buffer, contentType?: string): Promise<Buffer<ArrayBuffer>>;
  json<Value>(url: URL, body?: string): Promise<Value>;
  lines<Value>(url: URL): Promise<Value[]>;
}

export function serviceHttp(
  options: Options,
  { connection, env, signal }: Omit<ProviderContext, "request">,
): ServiceHttp {
  async function fetchBytes(url: URL, body?: string | Buffer, contentType = "application/json") {
    // A kept-alive socket may drop at any time, which would leave it unknown whether a batch had been taken.
    const headers = { ...connection.headers, "content-type": contentType, connection: "close" };
    const method = body === undefined ? "GET" : "POST";
    const endpoint = await openEndpoint(url, options, { connection: { ...connection, headers }, env }, method);
    const pieces: Buffer[] = [];
    let response: IncomingMessage | undefined;
    const broken = await transfer(endpoint, { body: body ?? "", signal, maxMb: MAX_RESULTS_MB }, (arrived) => {
      response = arrived;
      return (bytes) => void pieces.push(bytes);
    });
    if (broken) throw new ServiceFault({ ...broken, begun: broken.kind !== "unreachable" });
    const [status, bytes] = [Number(response?.statusCode), Buffer.concat(pieces)];
    if (!isErrorStatus(status)) return bytes;
    const isOverloaded = status === 503 || status === 529;
    const fault = httpFault(status, bytes.toString(), response?.headers ?? {});
    throw new ServiceFault({ ...fault, begun: status >= 500 && !isOverloaded });
  }

  return {
    bytes: fetchBytes,
    json: async (url, body) => JSON.parse((await fetchBytes(url, body)).toString()),
    lines: async <Value>(url: URL) => [...linesIn(await fetchBytes(url))].map((line) => parseJson(line) as Value),
  };
}

/** The whole may be longer than a string can be. */
function* linesIn(bytes: Buffer): Generator<string> {
  for (let start = 0; start < bytes.length; ) {
    const end = bytes.indexOf("\n", start) + 1 || bytes.length;
    const line = bytes.toString("utf8", start, end).trim();
    if (line) yield line;
    start = end;
  }
}
