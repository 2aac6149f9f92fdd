import { type JSONRPCMessage, ReadBuffer, serializeMessage, type Transport } from "@modelcontextprotocol/client";
import { type ProgramOptions, type RunningProgram, startProgram } from "@wavework/sdk";

/** MCP over a program's standard streams. The client's own transport would leave the children of `npx` running. */
export function programTransport(command: string, args: string[], options: ProgramOptions) {
  let starting: Promise<RunningProgram> | undefined;
  let ending: string | undefined;

  async function read(program: RunningProgram) {
    const buffer = new ReadBuffer();
    try {
      for await (const chunk of program.stdout) {
        buffer.append(Buffer.from(chunk));
        for (let message = nextMessage(buffer); message; message = nextMessage(buffer)) {
          transport.onmessage?.(message);
        }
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
      starting = startProgram(command, args, options);
      void read(await starting);
    },
    send: async (message) => (await starting)?.write(serializeMessage(message)),
    async close() {
      await (await starting)?.stop();
    },
  };
  return transport;
}

/** Passes over a line of JSON that is no message, such as a server's log, as the client's own transport does. */
function nextMessage(buffer: ReadBuffer): JSONRPCMessage | null {
  for (;;) {
    try {
      return buffer.readMessage();
    } catch {
      // The buffer has dropped that line.
    }
  }
}
