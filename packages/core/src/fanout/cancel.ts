// `cancel` reaches a batch's process through a file, which works on every system and, unlike a signal, cannot hit
// another process that has the same id.
import { appendFileSync, rmSync, statSync } from "node:fs";
import type { Halted } from "../control/control.ts";
import { filesOf } from "./format.ts";

/** Why a session must end early. */
export interface Stop {
  status: Halted["status"];
  reason: string;
}

const POLL_MS = 100;

const timesAsked = (folder: string) => statSync(filesOf(folder).cancel, { throwIfNoEntry: false })?.size ?? 0;

/** The first request lets the calls under way finish, since they are paid for. A second abandons them. */
export function cancellation(folder: string): Stop | undefined {
  const times = timesAsked(folder);
  return times ? { status: times > 1 ? "interrupted" : "stopped", reason: "it was cancelled" } : undefined;
}

export const askToCancel = (folder: string): void => appendFileSync(filesOf(folder).cancel, "\n", { mode: 0o600 });

export const forgetCancel = (folder: string): void => rmSync(filesOf(folder).cancel, { force: true });

/** Calls `stop`, perhaps many times, after a cancel, an interruption or a full disk. Returns a function that ends the watch. */
export function watchForStop(
  { log, signal }: { log: { folder: string; writeFailure?: Stop }; signal?: AbortSignal },
  stop: (why: Stop) => void,
): () => void {
  function poll() {
    const why: Stop | undefined = signal?.aborted
      ? { status: "interrupted", reason: "the batch was interrupted" }
      : (log.writeFailure ?? cancellation(log.folder));
    if (why) stop(why);
  }
  const timer = setInterval(poll, POLL_MS);
  signal?.addEventListener("abort", poll);
  poll();
  return () => {
    clearInterval(timer);
    signal?.removeEventListener("abort", poll);
  };
}
