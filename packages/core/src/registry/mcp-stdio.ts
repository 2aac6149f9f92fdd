import { deserializeMessage, type JSONRPCMessage, type Transport } from "@modelcontextprotocol/client";
import { type RunningProgram, stringifyJson } from "@wavework/sdk";
import { withExactCopy } from "./mcp-result.ts";

const MESSAGE_CHARS = 10 * 2 ** 20;

/** MCP over a program's standard streams. The client's own transport would leave the children of `npx` running. */
export function programTransport(start: () => Promise<RunningProgram>) {
  let starting: Promise<RunningProgram> | undefined;
  let ending: string | undefined;

  async function read(program: RunningProgram) {
    try {
      for await (const line of linesOf(program.stdout)) {
        const message = messageIn(line);
        if (message) transport.onmessage?.(message);
      }
    } catch {
      ending = "it sent a message that is too large";
    }
    const how = await program.stop();
    ending ??= how;
    transport.onclose?.();
  }

  const transport: Transport & { ending(): string | undefined } = {
    /** How the program ended, once it has. */
    ending: () => ending,
    async start() {
      starting = start();
      void read(await starting);
    },
    send: async (message) => (await starting)?.write(`${stringifyJson(message)}\n`),
    async close() {
      await (await starting?.catch(() => undefined))?.stop();
    },
  };
  return transport;
}

/** Throws at a line that is too long, which `readline` would go on collecting. */
async function* linesOf(stream: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let line = "";
  for await (const chunk of stream) {
    const [rest, ...starts] = decoder.decode(chunk, { stream: true }).split("\n");
    line += rest;
    if (line.length > MESSAGE_CHARS) throw new RangeError("the line is too long");
    for (const start of starts) {
      yield line;
      line = start;
    }
  }
}

/** Returns nothing for a line that is no message, such as a server's banner or log. */
function messageIn(line: string): JSONRPCMessage | undefined {
  try {
    return deserializeMessage(withExactCopy(line));
  } catch {
    return undefined;
  }
}
