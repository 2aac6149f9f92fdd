import { type StdioOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync } from "node:fs";
import { constants } from "node:os";
import type { Readable } from "node:stream";
import { setTimeout as delay, setImmediate } from "node:timers/promises";
import { type ExecResult, endGroup, LONGEST_TIMER_MS } from "@wavework/sdk";
import { codeOf, messageOf } from "../diagnostics/diagnostic.ts";
import type { Env } from "../spec/secrets.ts";
import { openInput, openPipe } from "./stdio.ts";

export interface Launch {
  argv: string[];
  cwd: string;
  env: Env;
  stdin?: string;
  timeoutMs?: number;
  /** The program is bubblewrap, which names the sandbox's first process on descriptor 3. */
  wrapped?: boolean;
  /** Called with the process group as soon as there is one. */
  onStart?(group: number): void;
}

export type Runner = (launch: Launch, signal?: AbortSignal) => Promise<ExecResult>;

const MAX_OUTPUT_BYTES = 16 * 1024 * 1024;
const DRAIN_MS = 250;

/** Runs a program in a process group of its own, and returns once the whole group is gone. An abort ends it early. */
export async function runProcess(launch: Launch, signal?: AbortSignal): Promise<ExecResult> {
  let started: Awaited<ReturnType<typeof start>>;
  try {
    started = await start(launch);
  } catch (error) {
    return notStarted(launch.argv[0] ?? "", codeOf(error), messageOf(error));
  }
  const { child, group, outputs } = started;

  let stop: (reason?: ExecResult["killed"]) => void = () => {};
  const stopped = new Promise<ExecResult["killed"]>((resolve) => {
    stop = resolve;
  });
  let room = MAX_OUTPUT_BYTES;
  const chunks = outputs.map((output) => {
    const kept: Buffer[] = [];
    output.on("data", (chunk: Buffer) => {
      if (room > 0) kept.push(chunk.subarray(0, room));
      room -= chunk.length;
      if (room < 0) stop("too much output");
    });
    return kept;
  });
  let info = "";
  child.stdio[3]?.on("data", (chunk) => (info += chunk));

  const end = () => stop();
  const exited = once(child, "exit").finally(end);
  const closed = Promise.allSettled(outputs.map((output) => once(output, "close")));
  const timer = launch.timeoutMs && setTimeout(stop, Math.min(launch.timeoutMs, LONGEST_TIMER_MS), "timeout");
  signal?.addEventListener("abort", end);
  if (signal?.aborted) end();
  let killed = await stopped;
  clearTimeout(timer);
  signal?.removeEventListener("abort", end);

  // Bubblewrap's message with the process id may still be unread. Without it the command gets no time to clean up.
  // Two turns of the event loop have a read between them, wherever the first began.
  if (launch.wrapped && !info) await setImmediate().then(() => setImmediate());
  await endGroup(group, { inner: Number(/"child-pid": *(\d+)/.exec(info)?.[1]) || undefined });
  const [code, signalName] = (await exited) as [number | null, NodeJS.Signals];
  // A process that left the group may hold the pipes open for ever. What they hold already is read first.
  await Promise.race([closed, delay(DRAIN_MS, undefined, { ref: false }).then(() => delay(1))]);
  for (const stream of [...outputs, ...child.stdio]) stream?.destroy();
  if (room < 0) killed ??= "too much output";

  const [stdout, stderr] = chunks.map((kept) => Buffer.concat(kept)) as [Buffer, Buffer];
  const status = code ?? 128 + constants.signals[signalName];
  const result: ExecResult = {
    // A command that was cut short has not succeeded, even if it caught the signal and exited with 0.
    code: killed && status === 0 ? 143 : status,
    stdout: stdout.toString(),
    stderr: stderr.toString(),
  };
  if (killed) result.killed = killed;
  if (!isText(stdout, { cutShort: killed !== undefined })) result.notText = true;
  return result;
}

/** Whether the bytes are UTF-8. Output that was cut short may end in the middle of a character. */
function isText(bytes: Buffer, { cutShort }: { cutShort: boolean }): boolean {
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(bytes, { stream: cutShort });
    return true;
  } catch {
    return false;
  }
}

async function start({ argv: [program = "", ...args], cwd, env, stdin, wrapped, onStart }: Launch) {
  const input = stdin ? openInput(stdin) : undefined;
  const pipes = [openPipe(), openPipe()];
  const stdio: StdioOptions = [stdin ? (input ?? "pipe") : "ignore", ...pipes.map((pipe) => pipe?.writer ?? "pipe")];
  if (wrapped) stdio.push("pipe");
  try {
    const child = spawn(program, args, { cwd, env, detached: true, stdio });
    if (child.pid === undefined) throw (await once(child, "error"))[0];
    onStart?.(child.pid);
    child.stdin?.on("error", () => {}).end(stdin);
    const outputs = pipes.map((pipe, at) => pipe?.reader ?? (child.stdio[at + 1] as Readable));
    return { child, group: child.pid, outputs };
  } catch (error) {
    for (const pipe of pipes) pipe?.reader.destroy();
    throw error;
  } finally {
    for (const descriptor of stdio) if (typeof descriptor === "number") closeSync(descriptor);
  }
}

export function notStarted(program: string, code: string | undefined, otherwise: string): ExecResult {
  const causes: Record<string, string> = {
    ENOENT: `${program}: no such program was found`,
    EACCES: `${program}: no such program was found, or it is not executable`,
    E2BIG:
      "the command's arguments or environment are too large for the system (E2BIG): pass large text by stdin or in a file",
  };
  const cause = /null bytes/.test(otherwise)
    ? "a command's arguments and environment cannot hold a NUL character"
    : causes[code ?? ""];
  return { code: 127, stdout: "", stderr: `${cause ?? `${program} could not start: ${otherwise}`}\n` };
}

/** Why a program failed, in one line. */
export function complaintOf({ code, stderr }: ExecResult): string {
  return stderr.trim().split("\n")[0] || `exit code ${code}`;
}
