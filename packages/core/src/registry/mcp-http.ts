import { setTimeout as delay } from "node:timers/promises";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { stringifyJson } from "@wavework/sdk";
import { createParser, type EventSourceParser } from "eventsource-parser";
import { withExactCopy } from "./mcp-result.ts";

/** How long the end of a run waits for a server to drop its session. */
const FAREWELL_MS = 1000;

/** MCP over Streamable HTTP: the library's own transport, with no number rounded in either direction. */
export class HttpTransport extends StreamableHTTPClientTransport {
  /** For each message that is being sent, its exact JSON by the JSON that the library writes for it. */
  readonly #exactBodies: Map<unknown, string>;

  constructor(url: URL, headers: Record<string, string> | undefined) {
    const exactBodies = new Map<unknown, string>();
    super(url, {
      requestInit: { headers },
      async fetch(target, init) {
        return withExactCopies(await fetch(target, { ...init, body: exactBodies.get(init?.body) ?? init?.body }));
      },
    });
    this.#exactBodies = exactBodies;
  }

  override async send(...[message, options]: Parameters<StreamableHTTPClientTransport["send"]>): Promise<void> {
    const body = JSON.stringify(message);
    this.#exactBodies.set(body, stringifyJson(message));
    try {
      await super.send(message, options);
    } finally {
      this.#exactBodies.delete(body);
    }
  }

  override async close(): Promise<void> {
    await Promise.race([this.terminateSession().catch(() => {}), delay(FAREWELL_MS, undefined, { ref: false })]);
    await super.close();
  }
}

async function withExactCopies(response: Response): Promise<Response> {
  if (!response.ok || !response.body) return response;
  const isStream = /^\s*text\/event-stream/i.test(response.headers.get("content-type") ?? "");
  if (!isStream) return new Response(withExactCopy(await response.text()), response);
  const events = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(eventsWithExactCopies());
  return new Response(events.pipeThrough(new TextEncoderStream()), response);
}

function eventsWithExactCopies(): TransformStream<string, string> {
  let parser: EventSourceParser;
  return new TransformStream({
    start(output) {
      parser = createParser({
        onRetry: (ms) => output.enqueue(`retry: ${ms}\n\n`),
        onEvent({ id, event, data }) {
          if (id !== undefined) output.enqueue(`id: ${id}\n`);
          if (event !== undefined) output.enqueue(`event: ${event}\n`);
          output.enqueue(`data: ${withExactCopy(data).replaceAll("\n", "\ndata: ")}\n\n`);
        },
      });
    },
    transform: (text) => parser.feed(text),
  });
}
