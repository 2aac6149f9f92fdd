import type { IncomingMessage } from "node:http";
import type { ModelFault, ModelReply } from "@wavework/sdk";
import { createParser } from "eventsource-parser";
import type { Endpoint } from "./endpoint.ts";
import { httpFault, networkFault, unreadable } from "./faults.ts";

const CONNECT_MS = 30_000;
/** How long a finished stream may stay open. Waiting for its end lets the socket be used again. */
const LINGER_MS = 500;
/** A stream of 128,000 tokens, one to an event, is about 40 MB. */
const MAX_REPLY_MB = 128;
const MAX_ERROR_CHARS = 100_000;

export type ReplyOrFault = ModelReply | ModelFault;

/** Builds one reply from one API's JSON. A method may throw on JSON of another shape. */
export interface Reader {
  /** The reply is a stream of one event a line. Otherwise it is server-sent events, or comes in one piece. */
  byLines?: boolean;
  /** Takes a stream's event, and gives the result if that was the last. */
  event(data: string): ReplyOrFault | undefined;
  /** The reply of a stream that has stopped, if the model had finished. */
  end(): ReplyOrFault | undefined;
  /** How many characters of the answer have arrived, if it keeps them as they do. */
  received?(): number;
  /** Reads a reply that came in one piece. */
  whole(body: string): ReplyOrFault;
}

/** Posts `body` and reads the reply. It follows no redirect, and rejects only when `signal` aborts. */
export function exchange(endpoint: Endpoint, body: string, reader: Reader, signal: AbortSignal): Promise<ReplyOrFault> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const request = endpoint.open(Buffer.byteLength(body));
    let timer: NodeJS.Timeout | undefined;
    let settled = false;
    let incoming: Incoming | undefined;

    function release() {
      settled = true;
      clearTimeout(timer);
      signal.removeEventListener("abort", abort);
    }
    function abort() {
      release();
      request.destroy();
      reject(signal.reason);
    }
    /** Ends the exchange before the server has. What had arrived may still be a whole reply. */
    function cut(fault: ModelFault) {
      if (settled) return;
      release();
      request.destroy();
      resolve(incoming ? incoming.result(fault) : fault);
    }
    function allow(ms: number, what: string, kind: ModelFault["kind"] = "transient") {
      clearTimeout(timer);
      if (!settled) timer = setTimeout(() => cut({ failed: `${what} ${ms / 1000} s`, kind }), ms);
    }
    const awaitReply = () => allow(endpoint.firstByteMs, "no reply within the first_byte_timeout of");
    const broke = (error: Error) => cut(networkFault(error, endpoint.proxy));

    if (request.reusedSocket) awaitReply();
    else {
      allow(Math.min(CONNECT_MS, endpoint.firstByteMs), "no connection within", "unreachable");
      request.on("socket", (socket) => (socket.connecting ? socket.once("connect", awaitReply) : awaitReply()));
    }
    signal.addEventListener("abort", abort);
    request.on("error", broke);
    if (endpoint.proxy) {
      // The agent would pass a proxy's refusal on as the server's own, and a 403 would then read as a bad key.
      request.on("proxyConnect", ({ statusCode }: { statusCode?: number }) => {
        const failed = `the proxy ${endpoint.proxy} refused the connection with HTTP ${statusCode}`;
        if (statusCode && statusCode !== 200) cut({ failed, kind: "unreachable" });
      });
    }
    request.on("response", (response) => {
      const reply = receive(response, reader);
      incoming = reply;
      let size = 0;
      let lingering = false;
      response.setEncoding("utf8");
      response.on("data", (text: string) => {
        if (lingering || settled) return;
        const first = size === 0;
        size += text.length;
        if (size > MAX_REPLY_MB * 1e6) {
          return cut({ failed: `the reply is larger than ${MAX_REPLY_MB} MB`, kind: "rejected" });
        }
        lingering = reply.take(text);
        // All of it has arrived, so "end" is next and no timer is needed.
        if (response.complete) return;
        if (lingering) allow(LINGER_MS, "the reply did not end within");
        else if (first) allow(endpoint.idleMs, "the reply went silent for the idle_timeout of");
        else timer?.refresh();
      });
      response.on("error", broke);
      response.on("end", () => {
        release();
        resolve(reply.result());
      });
    });
    request.end(body);
  });
}

interface Incoming {
  /** Gives true once the rest of the body cannot matter. */
  take(text: string): boolean;
  /** `interruption` is why the body stopped short, if it did. */
  result(interruption?: ModelFault): ReplyOrFault;
}

function receive(response: IncomingMessage, reader: Reader): Incoming {
  const status = response.statusCode ?? 0;
  let body = "";
  if (status >= 300) {
    return {
      take(text) {
        body += text;
        return body.length > MAX_ERROR_CHARS;
      },
      result: () => httpFault(status, body, response.headers),
    };
  }

  let streamed = reader.byLines ? true : undefined;
  let known: ReplyOrFault | undefined;
  let begun = false;
  const read = (text: string, method: "event" | "whole") => {
    try {
      return reader[method](text);
    } catch {
      return unreadable(text);
    }
  };
  function onEvent({ data }: { data: string }) {
    if (!data || known) return;
    known = read(data, "event");
    begun ||= !known;
  }
  const parser = reader.byLines ? lineParser(onEvent) : createParser({ onEvent });
  return {
    take(text) {
      // Servers mislabel both kinds of body, so the first character decides.
      const piece = streamed === undefined ? text.trimStart() : text;
      if (piece) streamed ??= /^[deir:]/.test(piece);
      if (streamed) parser.feed(piece);
      else body += piece;
      return known !== undefined;
    },
    result(interruption) {
      if (!known && !interruption) {
        if (streamed) parser.feed("\n\n");
        else known = read(body, "whole");
      }
      const result = known ?? reader.end() ?? interruption ?? UNFINISHED;
      return "failed" in result && (begun || !known)
        ? { ...result, begun: true, received: reader.received?.() }
        : result;
    },
  };
}

function lineParser(onEvent: (event: { data: string }) => void) {
  let unfinished = "";
  return {
    feed(text: string) {
      const lines = text.split("\n");
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() ?? "";
      for (const line of lines) onEvent({ data: line.trim() });
    },
  };
}

export const UNFINISHED: ModelFault = { failed: "the stream ended before the reply was finished", kind: "transient" };
