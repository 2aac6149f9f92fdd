import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { stringifyJson } from "@wavework/sdk";
import { type Job, Worker } from "bullmq";
import { createSlots } from "../../control/slots.ts";
import { messageOf } from "../../diagnostics/diagnostic.ts";
import type { StoredLine } from "../../journal/stored-line.ts";
import type { RowResult } from "../format.ts";
import { runRow } from "../run-row.ts";
import type { QueueAddress } from "./address.ts";
import type { Permissions } from "./admit.ts";
import { openBatches } from "./open-batches.ts";
import { connectRedis, QUEUE, WORKER_KEY } from "./redis.ts";
import { scriptsFor } from "./scripts.ts";
import { fromQueue, type RowData, type RowJob } from "./shipment.ts";

/** A worker that is silent for this long is taken for dead, and its rows go to others. */
const LEASE_MS = 5000;
const HEARTBEAT_MS = 1000;
/** One outage brings an error for each running row, so only the first in this time is reported. */
const QUIET_MS = 10_000;
/** A row that has outlived this many workers may be what kills them. */
const MAX_WORKER_DEATHS = 5;

export interface WorkerSetup {
  address: QueueAddress;
  permissions: Permissions;
  concurrency: number;
  /** Aborting it ends the worker, once its running rows are finished. */
  signal: AbortSignal;
  tell(text: string): void;
}

export async function serveQueue({ address, permissions, concurrency, signal, tell }: WorkerSetup): Promise<void> {
  const redis = await connectRedis(address);
  const id = randomUUID();
  let tokens = 0;
  const newToken = () => `${id} ${tokens++}`;
  const batches = openBatches({ redis, permissions, slots: createSlots(concurrency), newToken, tell });
  let quietUntil = 0;
  function reportError(error: unknown) {
    if (Date.now() < quietUntil) return;
    quietUntil = Date.now() + QUIET_MS;
    tell(`Redis at ${address.shown}: ${messageOf(error)}`);
  }

  const runningRows = new Set<string>();
  function take(job: Job<RowJob>): Promise<void> {
    const token = newToken();
    runningRows.add(token);
    return runJob(job, token).finally(() => runningRows.delete(token));
  }

  async function runJob({ data, stalledCounter }: Job<RowJob>, token: string): Promise<void> {
    const { session, row } = data;
    const script = scriptsFor(redis, session);
    const claim = () => script<string[] | 0>("claim", row, token);
    // An outage lets BullMQ's locks lapse, and it then hands out rows whose workers are alive and paying for them.
    let parts = await claim();
    while (parts === 0) parts = await sleep(HEARTBEAT_MS).then(claim);
    if (!parts) return;
    let part = parts.length;
    let result: RowResult | undefined;
    try {
      result = await batches.withBatch(session, async (context) => {
        if (stalledCounter >= MAX_WORKER_DEATHS)
          return { status: "failed", reason: `${stalledCounter} workers died on this row` };
        const haltOnError = (error: unknown) => context.control.halt("stopped", `Redis failed: ${messageOf(error)}`);
        const { inputs, earlier } = fromQueue<RowData>(data.data);
        return runRow(context, {
          row,
          inputs,
          earlier: [...earlier, ...parts.flatMap((text) => fromQueue<StoredLine[]>(text))],
          keep: (_, text) => void script("keep", row, token, ++part, text).catch(haltOnError),
        });
      });
    } catch (error) {
      const reason = `the worker on ${hostname()} refused the batch: ${messageOf(error)}`;
      if (await script("halt", JSON.stringify({ status: "failed", reason }), "failed")) tell(reason);
    }
    await script("end", row, token, result ? stringifyJson({ ...result, at: Date.now() }) : "");
  }

  const heartbeat = () =>
    redis.set(WORKER_KEY + id, JSON.stringify([...runningRows]), "PX", LEASE_MS).catch(reportError);
  await heartbeat();
  const heartbeatTimer = setInterval(heartbeat, HEARTBEAT_MS);
  const worker = new Worker<RowJob>(QUEUE, take, {
    connection: redis,
    concurrency,
    lockDuration: LEASE_MS,
    stalledInterval: HEARTBEAT_MS,
    maxStalledCount: Number.MAX_SAFE_INTEGER,
  });
  worker.on("error", reportError);
  await worker.waitUntilReady();
  tell(`Waiting for rows from ${address.shown}, ${concurrency} at a time.`);

  if (!signal.aborted) await new Promise((resolve) => signal.addEventListener("abort", resolve));
  tell("Finishing the rows in hand. Interrupt again to leave them to other workers.");
  await worker.close(redis.status !== "ready");
  clearInterval(heartbeatTimer);
  await batches.close();
  redis.disconnect();
}
