// Node gives a child sockets for its streams, and on Linux a socket cannot be opened as /dev/stdin or /dev/stderr,
// as many scripts do. So commands get a file and real pipes.
import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { closeSync, constants, openSync, unlinkSync, writeSync } from "node:fs";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

const O_PATH = 0o10000000;
const PIPES_AT_ONCE = 8;
const scratchName = () => join(tmpdir(), `wavework-${randomUUID()}`);

/** Handles on named pipes that are already unlinked, so that a kill leaves no file behind. */
const idle: number[] = [];

function makePipes(): void {
  const names = Array.from({ length: PIPES_AT_ONCE }, scratchName);
  if (spawnSync("mkfifo", ["-m", "600", ...names], { env: { PATH: "/usr/bin:/bin" } }).status !== 0) return;
  for (const name of names) {
    idle.push(openSync(name, O_PATH));
    unlinkSync(name);
  }
}

/** A pipe's two ends, where one is needed and can be had. The caller closes `writer` once the child has it. */
export function openPipe(): { reader: Socket; writer: number } | undefined {
  if (process.platform === "linux" && idle.length === 0) makePipes();
  const handle = idle.pop();
  if (handle === undefined) return undefined;
  const fd = openSync(`/proc/self/fd/${handle}`, constants.O_RDONLY | constants.O_NONBLOCK);
  const writer = openSync(`/proc/self/fd/${handle}`, constants.O_WRONLY);
  const reader = new Socket({ fd, readable: true, writable: false });
  // A pipe that never ended still has a writer somewhere, and must not carry another command's output.
  reader.on("close", () => (reader.readableEnded ? idle.push(handle) : closeSync(handle)));
  return { reader, writer };
}

/** A nameless file that holds the text, if one can be made. The caller closes it. */
export function openInput(text: string): number | undefined {
  const name = scratchName();
  let descriptor: number | undefined;
  try {
    descriptor = openSync(name, "wx+", 0o600);
    unlinkSync(name);
    if (writeSync(descriptor, text, 0) === Buffer.byteLength(text)) return descriptor;
  } catch {
    // If the file cannot be made, Node's own stream is used.
  }
  if (descriptor !== undefined) closeSync(descriptor);
  return undefined;
}
