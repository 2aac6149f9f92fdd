// Reading a stored batch, and stopping one.
import { setTimeout as sleep } from "node:timers/promises";
import { askToCancel } from "../fanout/cancel.ts";
import { type QueueAddress, queueAddress } from "../fanout/queue/address.ts";
import { type BatchState, isOnQueue, readBatch } from "../fanout/state.ts";
import { ownerOf } from "../journal/lock.ts";
import type { Env } from "../spec/secrets.ts";

const CANCEL_WAIT_MS = 3000;
const POLL_MS = 50;

export interface QueueAccess {
  /** Replaces the queue's stored address, which has no password. */
  queue?: string;
  env?: Env;
}

export const addressOf = ({ options }: BatchState, { queue, env = process.env }: QueueAccess): QueueAddress =>
  queueAddress(queue ?? options.queue ?? "", env);

/** Returns a batch's present state. If the batch is on a queue that no process collects from, this collects first. */
export async function currentBatch(folder: string, access: QueueAccess): Promise<BatchState> {
  const state = readBatch(folder);
  if (!isOnQueue(state) || ownerOf(folder) !== undefined) return state;
  const [{ withRedis, catchUp }, { withLog }] = await Promise.all([
    import("../fanout/queue/dispatch.ts"),
    import("../fanout/log.ts"),
  ]);
  return withRedis(addressOf(state, access), (redis) =>
    withLog(folder, async (log) => {
      if (isOnQueue(log.state)) await catchUp(redis, log);
    }),
  );
}

/** Asks a running batch to stop, and waits a little for the calls under way. */
export async function cancelBatch(folder: string, access: QueueAccess): Promise<BatchState> {
  askToCancel(folder);
  for (const until = Date.now() + CANCEL_WAIT_MS; ; await sleep(POLL_MS)) {
    const timedOut = Date.now() > until;
    if (ownerOf(folder) !== undefined && !timedOut) continue;
    const state = await currentBatch(folder, access);
    if (timedOut || state.status !== "running") return state;
  }
}
