// What the scripted MCP server and the scripted ACP agent share: JSON-RPC on the standard streams, and stubbornness.
import { spawn } from "node:child_process";
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";

const waiting = new Map();
export const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
export const never = new Promise(() => {});

export function request(method, params) {
  const id = `request-${waiting.size}`;
  send({ id, method, params });
  return new Promise((resolve) => waiting.set(id, resolve));
}

/** Answers requests. It and a child of its own ignore SIGTERM and the end of input, and note their ids in `pids`. */
export function serve(handlers) {
  const child = spawn("sh", ["-c", "trap '' TERM; exec sleep 120"], { stdio: ["ignore", "inherit", "inherit"] });
  appendFileSync(`${process.env.NOTES ?? "."}/pids`, `${process.pid}\n${child.pid}\n`);
  process.on("SIGTERM", () => {});
  createInterface({ input: process.stdin }).on("line", async (line) => {
    const message = JSON.parse(line);
    if (!message.method) return waiting.get(message.id)(message);
    if (message.id === undefined) return handlers[message.method]?.(message.params);
    try {
      send({ id: message.id, result: await handlers[message.method](message.params) });
    } catch (error) {
      send({ id: message.id, error: { code: error.code ?? -32603, message: error.message } });
    }
  });
}

export function crash(message) {
  console.error(message);
  process.exit(7);
}
