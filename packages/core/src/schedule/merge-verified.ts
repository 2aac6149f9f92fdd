import { createMutex, type Mutex } from "../control/mutex.ts";
import { putCheckoutAway } from "../task/checkout.ts";
import { endJobIfSettled, endUnitFor, passUnit } from "../task/end-job.ts";
import type { Flow, Job, Unit } from "../task/flow.ts";
import { type Conflict, mergeUnit, sendBack } from "../task/merge.ts";

/** Under the eager schedule, units of different jobs must take turns too. */
const turns = new WeakMap<Flow, Mutex>();

/**
 * Merges verified units into the run's tree, in the plan's order. Those that conflict then take turns: each goes on
 * from the merged files and is verified again, so none meets the same conflict twice.
 */
export async function mergeVerified(flow: Flow, jobs: Job[], verify: () => Promise<void>): Promise<void> {
  const conflicting: Unit[] = [];
  for (const unit of jobs.flatMap(({ units }) => units)) {
    if (unit.status === "verified" && (await mergeAndPass(unit))) conflicting.push(unit);
  }

  const inTurn = turns.get(flow) ?? createMutex();
  turns.set(flow, inTurn);
  for (const unit of conflicting) {
    await inTurn(async () => {
      while (unit.status === "verified") {
        const conflict = await mergeAndPass(unit);
        if (!conflict) return;
        sendBack(unit, conflict);
        Object.assign(unit, { status: "open" });
        await verify();
      }
    });
  }
}

async function mergeAndPass(unit: Unit): Promise<Conflict | undefined> {
  try {
    const conflict = await mergeUnit(unit);
    if (conflict) return conflict;
    await passUnit(unit);
  } catch (error) {
    endUnitFor(unit, error);
  }
  putCheckoutAway(unit);
  endJobIfSettled(unit.job);
  return undefined;
}
