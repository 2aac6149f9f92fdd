// `cancel` reaches a batch's process through a file, which works on every system and cannot hit a stranger.
import { appendFileSync, rmSync, statSync } from "node:fs";
import type { Halted } from "../control/control.ts";
import { filesOf } from "./format.ts";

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

/** Calls `stop`, perhaps many times, after a cancel, an interruption or a full disk. Gives the way to end the watch. */
export function watchForStop(
  { log, signal }: { log: { folder: string; writeFailure?: Stop }; signal?: AbortSignal },
  stop: (why: Stop) => void,
): () => void {
  function look() {
    const why: Stop | undefined = signal?.aborted
      ? { status: "interrupted", reason: "the batch was interrupted" }
      : (log.writeFailure ?? cancellation(log.folder));
    if (why) stop(why);
  }
  const timer = setInterval(look, POLL_MS);
  signal?.addEventListener("abort", look);
  look();
  return () => {
    clearInterval(timer);
    signal?.removeEventListener("abort", look);
  };
}
