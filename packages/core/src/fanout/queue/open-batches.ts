// The batches that a worker has open. Each is compiled once, polled for a halt from elsewhere, and closed when idle.
import { hostname } from "node:os";
import type { Redis } from "ioredis";
import { createControl } from "../../control/control.ts";
import type { Slots } from "../../control/slots.ts";
import { messageOf, refuse } from "../../diagnostics/diagnostic.ts";
import { openSession } from "../../run/session.ts";
import { createRedactor } from "../../secrets/redactor.ts";
import type { Stop } from "../cancel.ts";
import type { BatchContext } from "../run-row.ts";
import { admit, type Permissions } from "./admit.ts";
import { keysOf, readHalt } from "./redis.ts";
import { scriptsFor } from "./scripts.ts";
import { type Sharing, sharedAccount, sharedSlots } from "./shared-limits.ts";
import { fromQueue, type Shipment } from "./shipment.ts";

const POLL_MS = 100;
const IDLE_MS = 30_000;
const GONE: Stop = { status: "interrupted", reason: "the batch is gone" };

interface WorkerParts extends Pick<Sharing, "newToken"> {
  redis: Redis;
  permissions: Permissions;
  slots: Slots;
  tell(text: string): void;
}

interface OpenBatch {
  context: Promise<BatchContext>;
  runningRows: number;
  usedAt: number;
}

async function openContext(worker: WorkerParts, sessionId: string): Promise<BatchContext> {
  const { redis, permissions, newToken, tell } = worker;
  const { root, env, home } = permissions;
  const shipment = fromQueue<Shipment>((await redis.hget(keysOf(sessionId).batch, "shipment")) ?? "{}");
  const { batch, options, shared, failFast, concurrency, spending } = shipment;
  const engine = await admit(shipment, permissions).catch((error) =>
    refuse(createRedactor(env).redact(messageOf(error))),
  );
  tell(`Working on ${batch} (${engine.program.name}).`);

  const sharing: Sharing = { redis, sessionId, control: createControl(), newToken };
  const slots = concurrency ? sharedSlots(sharing, worker.slots, concurrency) : worker.slots;
  const session = await openSession(
    { ...engine, slots },
    {
      workspace: { root, env, sources: home.sources },
      spending: { ...spending, usageByTier: new Map(spending.usageByTier) },
      failFast,
      warn: (text) => tell(engine.redactor.redact(text)),
      control: sharing.control,
      openAccount: (caps, spent) => sharedAccount(sharing, caps, spent),
    },
  );
  return { ...session, batch, options, shared, unanswered: { rows: 0 } };
}

export function openBatches(worker: WorkerParts) {
  const { redis } = worker;
  const batches = new Map<string, OpenBatch>();

  async function closeBatch(sessionId: string, batch: OpenBatch): Promise<void> {
    batches.delete(sessionId);
    const context = await batch.context.catch(() => undefined);
    await Promise.all([context?.close(), context?.engine.close()]);
  }

  async function poll(sessionId: string, batch: OpenBatch): Promise<void> {
    if (batch.runningRows) {
      const { control } = await batch.context;
      const stop = await readHalt(redis, sessionId, GONE);
      if (stop) control.halt(stop.status, stop.reason);
    } else if (Date.now() - batch.usedAt > IDLE_MS) await closeBatch(sessionId, batch);
  }

  async function shareHalt(sessionId: string, { control: { halted }, engine }: BatchContext): Promise<void> {
    if (!halted) return;
    const stop: Stop = {
      status: halted.status,
      reason: `${engine.redactor.redact(halted.message)} (on ${hostname()})`,
    };
    await scriptsFor(redis, sessionId)("halt", JSON.stringify(stop), "");
  }

  const timer = setInterval(() => {
    // Errors are reported elsewhere: a batch that cannot be opened is halted, and the worker logs a lost connection.
    if (redis.status === "ready") void Promise.allSettled([...batches].map((entry) => poll(...entry)));
  }, POLL_MS);

  return {
    /** Does one row's work. If that halts the batch here, the batch is halted on every worker. */
    async withBatch<Result>(sessionId: string, work: (context: BatchContext) => Promise<Result>): Promise<Result> {
      const batch = batches.get(sessionId) ?? { context: openContext(worker, sessionId), runningRows: 0, usedAt: 0 };
      batches.set(sessionId, batch);
      batch.runningRows++;
      try {
        const context = await batch.context;
        const result = await work(context);
        await shareHalt(sessionId, context);
        return result;
      } finally {
        batch.runningRows--;
        batch.usedAt = Date.now();
      }
    },
    async close() {
      clearInterval(timer);
      await Promise.all([...batches].map((entry) => closeBatch(...entry)));
    },
  };
}
