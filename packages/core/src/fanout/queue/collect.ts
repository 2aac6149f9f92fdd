// The sender's side of a session: results come back from Redis into the batch's folder.

import { setTimeout as sleep } from "node:timers/promises";
import { stringifyJson } from "@wavework/sdk";
import { Queue } from "bullmq";
import type { Redis } from "ioredis";
import type { StoredLine } from "../../journal/stored-line.ts";
import type { Stop } from "../cancel.ts";
import type { RowResult, SessionEnd } from "../format.ts";
import type { BatchLog } from "../log.ts";
import { DONE, sessionEndOf } from "../state.ts";
import { keysOf, QUEUE, readHalt } from "./redis.ts";
import { scriptsFor } from "./scripts.ts";
import { fromQueue } from "./shipment.ts";

const POLL_MS = 50;
export const PAGE_SIZE = 500;
const GONE: Stop = { status: "stopped", reason: "Redis no longer holds the batch" };
const LOST_WRITES: Stop = { status: "stopped", reason: "Redis lost its latest writes, as after a crash" };

export const jobId = (session: string, row: number): string => `${session}-${row}`;

/** The id under which Redis holds a batch's latest session. */
export function sessionIdOf({ state }: BatchLog): string {
  if (state.session.id === undefined) throw new Error("the batch's latest session is not on a queue");
  return state.session.id;
}

export const lastEntry = ({ entry, state }: BatchLog): number => Math.max(entry, state.entry);

export function openQueue(redis: Redis): Queue {
  const queue = new Queue(QUEUE, { connection: redis, streams: { events: { maxLen: 100 } } });
  // Each command that fails rejects its own promise.
  queue.on("error", () => {});
  return queue;
}

export const haltSession = (redis: Redis, log: BatchLog, stop: Stop): Promise<unknown> =>
  scriptsFor(redis, sessionIdOf(log))("halt", JSON.stringify(stop), stop.status);

/** An entry of a Redis stream, as the script `publish` wrote it. */
type StreamEntry = [id: string, fields: [kind: "events" | "result", text: string, _: "row", row: string]];

/** Copies what the workers have sent, and deletes each entry once it is on disk. Returns why it must stop, if so. */
async function drain(redis: Redis, log: BatchLog, session: string): Promise<Stop | undefined> {
  const script = scriptsFor(redis, session);
  while (!log.writeFailure) {
    const entries = (await script<StreamEntry[] | -1>("take", lastEntry(log), PAGE_SIZE)) ?? [];
    if (entries === -1) return LOST_WRITES;
    for (const entry of entries) copyEntry(log, entry);
    log.flush();
    if (entries.length && !log.writeFailure) await redis.xdel(keysOf(session).log, ...entries.map(([id]) => id));
    if (entries.length < PAGE_SIZE) break;
  }
  return undefined;
}

/** Skips an entry that the folder already has, as when a process died before it could delete the entry. */
function copyEntry(log: BatchLog, [id, [kind, text, , rowNumber]]: StreamEntry): void {
  const entry = Number.parseInt(id, 10);
  const row = Number(rowNumber);
  if (kind === "events" && entry > log.entry) {
    const events = fromQueue<StoredLine[]>(text);
    log.addEvents({ row, entry, events }, stringifyJson(events));
  }
  if (kind === "result" && entry > log.state.entry) log.add({ ...fromQueue<RowResult>(text), type: "row", row, entry });
}

/** Brings the folder up to date. If the session is over, this logs its end, removes it from Redis and returns the end. */
export async function collect(redis: Redis, log: BatchLog): Promise<SessionEnd | undefined> {
  const { state } = log;
  const session = sessionIdOf(log);
  const keys = keysOf(session);
  const stop = await readHalt(redis, session, GONE);
  const workersStopped = stop && !(await scriptsFor(redis, session)("busy"));
  const drainFailure = await drain(redis, log, session);
  if (log.writeFailure) return log.writeFailure;
  if (!drainFailure && !workersStopped && state.session.ended < state.session.due) return undefined;

  const end = sessionEndOf(state, drainFailure ?? stop);
  log.add({ type: "ended", ...end });
  log.flush();
  await redis.unlink(...Object.values(keys));
  if (state.session.ended < state.session.due) await removeUnrunRows(redis, log);
  return end;
}

/**
 * Takes the rows that never ran off the queue, so that they don't delay another batch's. The last goes first,
 * since Redis searches the whole waiting list for each, from its newest end.
 */
async function removeUnrunRows(redis: Redis, log: BatchLog): Promise<void> {
  const { marks } = log.state;
  const queue = openQueue(redis);
  for (let end = marks.length; end > 0; end -= PAGE_SIZE) {
    const from = Math.max(0, end - PAGE_SIZE);
    const rows = [...marks.subarray(from, end)].flatMap((mark, at) => (mark === DONE ? [] : [from + at]));
    await Promise.all(rows.reverse().map((row) => queue.remove(jobId(sessionIdOf(log), row))));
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
