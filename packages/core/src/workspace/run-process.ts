import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { constants } from "node:os";
import type { Readable } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import type { ExecResult } from "@wavework/sdk";
import { messageOf } from "../diagnostics/diagnostic.ts";
import { codeOf } from "./real-path.ts";

export interface Launch {
  argv: string[];
  cwd: string;
  env: Record<string, string | undefined>;
  stdin?: string;
  timeoutMs?: number;
  /** The program is bubblewrap, which names the sandbox's first process on descriptor 3. */
  wrapped?: boolean;
  /** Told of the process group as soon as there is one. */
  onStart?(group: number): void;
}

const MAX_OUTPUT_BYTES = 16 * 1024 * 1024;
const MAX_TIMER_MS = 2 ** 31 - 1;
const GRACE_MS = 2000;
const DRAIN_MS = 250;

/** Runs a program in a process group of its own, and returns once the whole group is gone. An abort ends it early. */
export async function runProcess(launch: Launch, signal?: AbortSignal): Promise<ExecResult> {
  const [program = "", ...args] = launch.argv;
  let child: ChildProcess;
  try {
    const stdio = Array<"pipe">(launch.wrapped ? 4 : 3).fill("pipe");
    child = spawn(program, args, { cwd: launch.cwd, env: launch.env, detached: true, stdio });
    if (child.pid === undefined) throw (await once(child, "error"))[0];
  } catch (error) {
    return notStarted(program, codeOf(error), messageOf(error));
  }
  const group = child.pid;
  launch.onStart?.(group);

  let killed: ExecResult["killed"];
  let stop: (reason?: ExecResult["killed"]) => void = () => {};
  const stopped = new Promise<ExecResult["killed"]>((resolve) => {
    stop = resolve;
  });
  let room = MAX_OUTPUT_BYTES;
  const [stdout, stderr, info] = [1, 2, 3].map((descriptor) => {
    const chunks: Buffer[] = [];
    (child.stdio[descriptor] as Readable | undefined)?.on("data", (chunk: Buffer) => {
      if (room > 0) chunks.push(chunk.subarray(0, room));
      room -= chunk.length;
      if (room < 0) stop("too much output");
    });
    return () => Buffer.concat(chunks).toString();
  }) as [() => string, () => string, () => string];
  child.stdin?.on("error", () => {}).end(launch.stdin);

  const onAbort = () => stop();
  const exited = once(child, "exit").finally(onAbort);
  const closed = once(child, "close");
  const timer = launch.timeoutMs && setTimeout(stop, Math.min(launch.timeoutMs, MAX_TIMER_MS), "timeout");
  signal?.addEventListener("abort", onAbort);
  killed = await stopped;
  clearTimeout(timer);
  signal?.removeEventListener("abort", onAbort);

  await endGroup(group, Number(/"child-pid": *(\d+)/.exec(info())?.[1]) || undefined);
  const [code, signalName] = (await exited) as [number | null, NodeJS.Signals];
  // A process that left the group may hold the pipes open for ever. What they hold already is read first.
  await Promise.race([closed, delay(DRAIN_MS, undefined, { ref: false }).then(() => delay(1))]);
  for (const stream of child.stdio) stream?.destroy();
  if (room < 0) killed ??= "too much output";

  const status = code ?? 128 + constants.signals[signalName];
  // A command that was cut short has not succeeded, whatever its handler made of the signal.
  const result = { code: killed && status === 0 ? 143 : status, stdout: stdout(), stderr: stderr() };
  return killed ? { ...result, killed } : result;
}

/** Terminates, then kills. In a sandbox, `inner` leads the command's group, and outlives every process there. */
async function endGroup(group: number, inner?: number): Promise<void> {
  const alive = () => send(group, 0) || (inner !== undefined && isRunning(inner));
  for (const [signal, target] of [["SIGTERM", inner ?? group] as const, ["SIGKILL", group] as const]) {
    if (!alive()) return;
    send(target, signal);
    const deadline = Date.now() + (signal === "SIGTERM" ? GRACE_MS : DRAIN_MS);
    for (let wait = 1; alive() && Date.now() < deadline; wait = Math.min(wait * 2, 50)) await delay(wait);
  }
}

function send(group: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-group, signal);
  } catch {
    return false;
  }
}

/** Unlike a signal, this tells a live process from a dead one that nobody has collected. */
function isRunning(pid: number): boolean {
  try {
    return !/\) [ZX] /.test(readFileSync(`/proc/${pid}/stat`, "latin1"));
  } catch {
    return false;
  }
}

export function notStarted(program: string, code: string | undefined, otherwise: string): ExecResult {
  const causes: Record<string, string> = {
    ENOENT: `${program}: no such program was found`,
    EACCES: `${program}: it is not executable`,
    E2BIG:
      "the command's arguments or environment are too large for the system (E2BIG): pass large text by stdin or in a file",
  };
  const cause = /null bytes/.test(otherwise)
    ? "a command's arguments and environment cannot hold a NUL character"
    : causes[code ?? ""];
  return { code: 127, stdout: "", stderr: `${cause ?? `${program} could not start: ${otherwise}`}\n` };
}
