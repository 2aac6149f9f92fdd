import { hostname } from "node:os";
import type { Redis } from "ioredis";
import { createControl } from "../../control/control.ts";
import type { Slots } from "../../control/slots.ts";
import { messageOf, refuse } from "../../diagnostics/diagnostic.ts";
import { createListeners } from "../../host/listeners.ts";
import { capsOf } from "../../model/account.ts";
import { spentBy } from "../../run/resume.ts";
import { createRedactor } from "../../secrets/redactor.ts";
import { openWorkspace } from "../../workspace/open-workspace.ts";
import type { Stop } from "../cancel.ts";
import type { BatchContext } from "../run-row.ts";
import { admit, type Permissions } from "./admit.ts";
import { keysOf } from "./redis.ts";
import { scriptsFor } from "./scripts.ts";
import { type Sharing, sharedAccount, sharedSlots } from "./shared-limits.ts";
import { fromQueue, type Shipment } from "./shipment.ts";

const POLL_MS = 100;
const IDLE_MS = 30_000;

interface Host extends Pick<Sharing, "newToken"> {
  redis: Redis;
  permissions: Permissions;
  slots: Slots;
  tell(text: string): void;
}

interface OpenBatch {
  context: Promise<BatchContext>;
  rows: number;
  usedAt: number;
}

/** The batches that a worker has open. Each is compiled once, hears of a halt elsewhere, and is closed when idle. */
export function openBatches({ redis, permissions, slots, newToken, tell }: Host) {
  const batches = new Map<string, OpenBatch>();

  async function open(session: string): Promise<BatchContext> {
    const shipment = fromQueue<Shipment>((await redis.hget(keysOf(session).batch, "shipment")) ?? "{}");
    const { batch, options, shared, failFast, concurrency, spending } = shipment;
    const { root, env } = permissions;
    const engine = await admit(shipment, permissions).catch((error) =>
      refuse(createRedactor(env).redact(messageOf(error))),
    );
    const control = createControl();
    const sharing = { redis, session, control, newToken };
    const caps = capsOf(engine.program.limits);
    tell(`Working on ${batch} (${engine.program.name}).`);
    return {
      engine: { ...engine, slots: concurrency ? sharedSlots(sharing, slots, concurrency) : slots },
      batch,
      options,
      shared,
      failFast,
      control,
      unanswered: { rows: 0 },
      account:
        caps &&
        sharedAccount(
          sharing,
          caps,
          await spentBy({ ...spending, usageByTier: new Map(spending.usageByTier) }, engine),
        ),
      workspace: await openWorkspace({ root, env, sources: permissions.home.sources }),
      listeners: createListeners(engine.plugins, (text) => tell(engine.redactor.redact(text))),
    };
  }

  async function dismiss(session: string, batch: OpenBatch) {
    batches.delete(session);
    const context = await batch.context.catch(() => undefined);
    await Promise.all([context?.listeners.close(), context?.workspace.close(), context?.engine.close()]);
  }

  async function look(session: string, batch: OpenBatch) {
    if (!batch.rows) return Date.now() - batch.usedAt > IDLE_MS ? dismiss(session, batch) : undefined;
    const { control } = await batch.context;
    const [halt, batchId] = await redis.hmget(keysOf(session).batch, "halt", "batch");
    const stop: Stop | undefined = batchId
      ? halt && JSON.parse(halt)
      : { status: "interrupted", reason: "the batch is gone" };
    if (stop) control.halt(stop.status, stop.reason);
  }

  const timer = setInterval(() => {
    // A batch that could not be opened has been halted for it, and the worker tells of a lost connection.
    if (redis.status === "ready") void Promise.allSettled([...batches].map((entry) => look(...entry)));
  }, POLL_MS);

  return {
    /** Does one row's work. If that halts the batch here, it is halted on every worker. */
    async host<Result>(session: string, work: (context: BatchContext) => Promise<Result>): Promise<Result> {
      const batch = batches.get(session) ?? { context: open(session), rows: 0, usedAt: 0 };
      batches.set(session, batch);
      batch.rows++;
      try {
        const context = await batch.context;
        const result = await work(context);
        const { halted } = context.control;
        if (halted) {
          const stop = {
            status: halted.status,
            reason: `${context.engine.redactor.redact(halted.message)} (on ${hostname()})`,
          };
          await scriptsFor(redis, session)("halt", JSON.stringify(stop), "");
        }
        return result;
      } finally {
        batch.rows--;
        batch.usedAt = Date.now();
      }
    },
    async close() {
      clearInterval(timer);
      await Promise.all([...batches].map((entry) => dismiss(...entry)));
    },
  };
}
