// Looking at a stored batch, and stopping one.
import { setTimeout as sleep } from "node:timers/promises";
import { askToCancel } from "../fanout/cancel.ts";
import { type QueueAddress, queueAddress } from "../fanout/queue/address.ts";
import { type BatchState, isOnQueue, readBatch } from "../fanout/state.ts";
import { lockFolder, ownerOf } from "../journal/lock.ts";
import type { Env } from "../spec/secrets.ts";

const CANCEL_WAIT_MS = 3000;
const POLL_MS = 50;

export interface Reach {
  /** The queue's address, where the stored one, which has no password, won't do. */
  queue?: string;
  env?: Env;
}

export const addressOf = ({ options }: BatchState, { queue, env = process.env }: Reach): QueueAddress =>
  queueAddress(queue ?? options.queue ?? "", env);

/** A batch as it stands. If it is on a queue and no process is collecting its results, this does. */
export async function currentBatch(folder: string, reach: Reach): Promise<BatchState> {
  const state = readBatch(folder);
  if (!isOnQueue(state) || ownerOf(folder) !== undefined) return state;
  const [{ withRedis, catchUp }, { openLog }] = await Promise.all([
    import("../fanout/queue/dispatch.ts"),
    import("../fanout/log.ts"),
  ]);
  return withRedis(addressOf(state, reach), async (redis) => {
    const release = lockFolder(folder);
    try {
      const log = openLog(folder);
      await (isOnQueue(log.state) ? catchUp(redis, log) : Promise.resolve()).finally(log.close);
      return log.state;
    } finally {
      release();
    }
  });
}

/** Asks a running batch to stop, and waits a little for the calls under way. */
export async function cancelBatch(folder: string, reach: Reach): Promise<BatchState> {
  askToCancel(folder);
  for (const until = Date.now() + CANCEL_WAIT_MS; ; await sleep(POLL_MS)) {
    const late = Date.now() > until;
    if (ownerOf(folder) !== undefined && !late) continue;
    const state = await currentBatch(folder, reach);
    if (late || state.status !== "running") return state;
  }
}
