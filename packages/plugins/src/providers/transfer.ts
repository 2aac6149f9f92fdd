import type { IncomingMessage } from "node:http";
import type { ModelFault } from "@wavework/sdk";
import type { Endpoint } from "./endpoint.ts";
import { networkFault } from "./faults.ts";

const CONNECT_MS = 30_000;
/** How long a finished stream may stay open. Waiting for its end lets the socket be used again. */
const LINGER_MS = 500;
/** A stream of 128,000 tokens, one to an event, is about 40 MB. */
const MAX_REPLY_MB = 128;
const MAX_ERROR_BYTES = 100_000;

interface HttpRequest {
  body: string;
  signal: AbortSignal;
  /** The limit on the size of the response. */
  maxMb?: number;
}

/**
 * Is called when a response's headers arrive, and returns the function that takes each piece of its body.
 * It calls `skipRest` once the rest of the body cannot matter.
 */
export type OnResponse = (response: IncomingMessage, skipRest: () => void) => (bytes: Buffer) => void;

/** A redirect counts, since none is followed. */
export const isErrorStatus = (status: number): boolean => status >= 300;

/**
 * Sends one HTTP request, within the endpoint's timeouts and the limit on size. Returns the fault that ended the
 * transfer before the server did, if there was one. Rejects only when the signal aborts.
 */
export function transfer(
  endpoint: Endpoint,
  { body, signal, maxMb = MAX_REPLY_MB }: HttpRequest,
  onResponse: OnResponse,
): Promise<ModelFault | undefined> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const request = endpoint.open(Buffer.byteLength(body));
    let timer: NodeJS.Timeout | undefined;
    let finished = false;

    function finish() {
      finished = true;
      clearTimeout(timer);
      signal.removeEventListener("abort", abort);
    }
    function abort() {
      finish();
      request.destroy();
      reject(signal.reason);
    }
    function interrupt(fault: ModelFault) {
      if (finished) return;
      finish();
      request.destroy();
      resolve(fault);
    }
    function interruptAfter(ms: number, message: string, kind: ModelFault["kind"] = "transient") {
      clearTimeout(timer);
      if (!finished) timer = setTimeout(() => interrupt({ failed: `${message} ${ms / 1000} s`, kind }), ms);
    }
    const awaitReply = () => interruptAfter(endpoint.firstByteMs, "no reply within the first_byte_timeout of");
    const onError = (error: Error) => interrupt(networkFault(error, endpoint.proxy));

    function readBody(response: IncomingMessage) {
      const isError = isErrorStatus(Number(response.statusCode));
      let size = 0;
      let skipping = false;
      let idleTimerStarted = false;
      function skipRest() {
        skipping = true;
        if (!response.complete) interruptAfter(LINGER_MS, "the reply did not end within");
      }
      function restartIdleTimer() {
        if (idleTimerStarted) timer?.refresh();
        else interruptAfter(endpoint.idleMs, "the reply went silent for the idle_timeout of");
        idleTimerStarted = true;
      }
      const take = onResponse(response, skipRest);
      response.on("data", (bytes: Buffer) => {
        if (skipping || finished) return;
        size += bytes.length;
        if (size > maxMb * 1e6) {
          return interrupt({ failed: `the reply is larger than ${maxMb} MB`, kind: "rejected" });
        }
        take(bytes);
        if (isError && size > MAX_ERROR_BYTES) skipRest();
        // Once the whole body has arrived, "end" is next and no timer is needed.
        if (!skipping && !response.complete) restartIdleTimer();
      });
      response.on("error", onError);
      response.on("end", () => {
        finish();
        resolve(undefined);
      });
    }

    if (request.reusedSocket) awaitReply();
    else {
      interruptAfter(Math.min(CONNECT_MS, endpoint.firstByteMs), "no connection within", "unreachable");
      request.on("socket", (socket) => (socket.connecting ? socket.once("connect", awaitReply) : awaitReply()));
    }
    if (endpoint.proxy) {
      // The agent would pass a proxy's refusal on as the server's own, and a 403 would then read as a bad key.
      request.on("proxyConnect", ({ statusCode }: { statusCode?: number }) => {
        const failed = `the proxy ${endpoint.proxy} refused the connection with HTTP ${statusCode}`;
        if (statusCode && statusCode !== 200) interrupt({ failed, kind: "unreachable" });
      });
    }
    signal.addEventListener("abort", abort);
    request.on("error", onError);
    request.on("response", readBody);
    request.end(body);
  });
}
