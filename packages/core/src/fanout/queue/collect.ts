// The submitter's side of a session: results come back from Redis into the batch's folder.

import { setTimeout as sleep } from "node:timers/promises";
import { stringifyJson } from "@wavework/sdk";
import { Queue } from "bullmq";
import type { Redis } from "ioredis";
import type { StoredLine } from "../../journal/stored-line.ts";
import type { Stop } from "../cancel.ts";
import type { SessionEnd, RowResult } from "../format.ts";
import type { BatchLog } from "../log.ts";
import { DONE, sessionEndOf } from "../state.ts";
import { keysOf, QUEUE, readHalt } from "./redis.ts";
import { scriptsFor } from "./scripts.ts";
import { fromQueue } from "./shipment.ts";

const POLL_MS = 50;
export const AT_ONCE = 500;
const GONE: Stop = { status: "stopped", reason: "Redis no longer holds the batch" };
const WENT_BACK: Stop = { status: "stopped", reason: "Redis lost its latest writes, as after a crash" };

export const jobId = (session: string, row: number): string => `${session}-${row}`;

export const lastEntry = ({ entry, state }: BatchLog): number => Math.max(entry, state.entry);

export function openQueue(redis: Redis): Queue {
  const queue = new Queue(QUEUE, { connection: redis, streams: { events: { maxLen: 100 } } });
  // A command that fails says so itself.
  queue.on("error", () => {});
  return queue;
}

export const haltSession = (redis: Redis, { state }: BatchLog, stop: Stop): Promise<unknown> =>
  scriptsFor(redis, state.session.id ?? "")("halt", JSON.stringify(stop), stop.status);

/** Copies what the workers have sent. Redis lets go of an entry only once it is on disk. Gives why it cannot go on. */
async function drain(redis: Redis, log: BatchLog, session: string): Promise<Stop | undefined> {
  const key = keysOf(session).log;
  const script = scriptsFor(redis, session);
  for (let more = true; more && !log.writeFailure; ) {
    const entries = (await script<[string, string[]][] | -1>("take", lastEntry(log), AT_ONCE)) ?? [];
    if (entries === -1) return WENT_BACK;
    for (const [id, [kind, text = "", , number]] of entries) {
      const [entry, row] = [Number.parseInt(id, 10), Number(number)];
      if (kind === "events") {
        const events = fromQueue<StoredLine[]>(text);
        if (entry > log.entry) log.addEvents({ row, entry, events }, stringifyJson(events));
      } else if (entry > log.state.entry) log.add({ ...fromQueue<RowResult>(text), type: "row", row, entry });
    }
    log.flush();
    if (entries.length && !log.writeFailure) await redis.xdel(key, ...entries.map(([id]) => id));
    more = entries.length === AT_ONCE;
  }
  return undefined;
}

/** Brings the folder up to date. If the session is over, it is ended there and removed from Redis. */
export async function collect(redis: Redis, log: BatchLog): Promise<SessionEnd | undefined> {
  const { state } = log;
  const session = state.session.id ?? "";
  const keys = keysOf(session);
  const stop = await readHalt(redis, session, GONE);
  const quiet = stop && !(await scriptsFor(redis, session)("busy"));
  const broken = await drain(redis, log, session);
  if (log.writeFailure) return log.writeFailure;
  if (!broken && !quiet && state.session.ended < state.session.due) return undefined;

  const end = sessionEndOf(state, broken ?? stop);
  log.add({ type: "ended", ...end });
  log.flush();
  await redis.unlink(...Object.values(keys));
  if (state.session.ended < state.session.due) await withdraw(redis, log);
  return end;
}

/**
 * Takes the rows that never ran off the queue, so that they don't stand before another batch's. The last goes first,
 * since Redis searches the whole waiting list for each, from its newest end.
 */
async function withdraw(redis: Redis, { state: { marks, session } }: BatchLog): Promise<void> {
  const queue = openQueue(redis);
  for (let end = marks.length; end > 0; end -= AT_ONCE) {
    const from = Math.max(0, end - AT_ONCE);
    const rows = [...marks.subarray(from, end)].flatMap((mark, at) => (mark === DONE ? [] : [from + at]));
    await Promise.all(rows.reverse().map((row) => queue.remove(jobId(session.id ?? "", row))));
  }
  await queue.close();
}

export async function collectUntilOver(redis: Redis, log: BatchLog): Promise<SessionEnd> {
  for (;;) {
    const end = await collect(redis, log);
    if (end) return end;
    await sleep(POLL_MS);
  }
}
