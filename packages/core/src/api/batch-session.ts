// One start or resume of a stored batch, whatever runs its rows.

import { forgetCancel } from "../fanout/cancel.ts";
import type { BatchOptions, SessionEnd } from "../fanout/format.ts";
import type { BatchLog } from "../fanout/log.ts";
import { withLog } from "../fanout/log.ts";
import type { SessionRequest } from "../fanout/run-local.ts";
import type { BatchState } from "../fanout/state.ts";
import type { Redactor } from "../secrets/redactor.ts";
import type { RunOptions } from "./options.ts";
import type { Watching } from "./start-run.ts";

export interface BatchRequest extends Omit<RunOptions, "approve"> {
  queue?: string;
  /** Run only the first rows. */
  limit?: number;
  /** Send model calls through the providers' half-price batch services. */
  batchApi?: boolean;
  /** Called once the batch is under way, with a state that is kept up to date. */
  onStart?(state: BatchState): void;
  onSecrets?: Watching["onSecrets"];
}

/** Runs the rows of a program that has passed every check, in this process or on a queue. */
export interface Runner {
  options: BatchOptions;
  redactor: Redactor;
  run(session: SessionRequest): Promise<SessionEnd>;
}

/** A new session is not stopped by a cancel that was meant for an earlier one. */
export const withSessionLog = (folder: string, use: (log: BatchLog) => Promise<unknown>) =>
  withLog(folder, use, () => forgetCancel(folder));

export async function runSession(log: BatchLog, { run, options }: Runner, request: BatchRequest): Promise<void> {
  const { failFast, signal, onStart } = request;
  const end = await run({ log, options, failFast, signal, onStart: () => onStart?.(log.state) });
  // A session on a queue is ended by whichever process collects its last result, which may be a later one.
  if (options.queue === undefined) log.add({ type: "ended", ...end });
  log.flush();
  Object.assign(log.state, log.writeFailure ?? end);
}
