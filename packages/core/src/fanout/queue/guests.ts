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
import type { Bench } from "../run-row.ts";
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

interface Guest {
  bench: Promise<Bench>;
  rows: number;
  usedAt: number;
}

/** The batches that a worker has open. Each is compiled once, hears of a halt elsewhere, and is closed when idle. */
export function openGuests({ redis, permissions, slots, newToken, tell }: Host) {
  const guests = new Map<string, Guest>();

  async function open(session: string): Promise<Bench> {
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

  async function dismiss(session: string, guest: Guest) {
    guests.delete(session);
    const bench = await guest.bench.catch(() => undefined);
    await Promise.all([bench?.listeners.close(), bench?.workspace.close(), bench?.engine.close()]);
  }

  async function look(session: string, guest: Guest) {
    if (!guest.rows) return Date.now() - guest.usedAt > IDLE_MS ? dismiss(session, guest) : undefined;
    const { control } = await guest.bench;
    const [halt, batch] = await redis.hmget(keysOf(session).batch, "halt", "batch");
    const stop: Stop | undefined = batch
      ? halt && JSON.parse(halt)
      : { status: "interrupted", reason: "the batch is gone" };
    if (stop) control.halt(stop.status, stop.reason);
  }

  const timer = setInterval(() => {
    // A batch that could not be opened has been halted for it, and the worker tells of a lost connection.
    if (redis.status === "ready") void Promise.allSettled([...guests].map((entry) => look(...entry)));
  }, POLL_MS);

  return {
    /** Does one row's work. If that halts the batch here, it is halted on every worker. */
    async host<Result>(session: string, work: (bench: Bench) => Promise<Result>): Promise<Result> {
      const guest = guests.get(session) ?? { bench: open(session), rows: 0, usedAt: 0 };
      guests.set(session, guest);
      guest.rows++;
      try {
        const bench = await guest.bench;
        const result = await work(bench);
        const { halted } = bench.control;
        if (halted) {
          const stop = {
            status: halted.status,
            reason: `${bench.engine.redactor.redact(halted.message)} (on ${hostname()})`,
          };
          await scriptsFor(redis, session)("halt", JSON.stringify(stop), "");
        }
        return result;
      } finally {
        guest.rows--;
        guest.usedAt = Date.now();
      }
    },
    async close() {
      clearInterval(timer);
      await Promise.all([...guests].map((entry) => dismiss(...entry)));
    },
  };
}
