import type { SubagentType } from "@wavework/sdk";
import type { Deadline } from "../control/deadline.ts";
import type { Step } from "../graph/task.ts";
import type { Job } from "./flow.ts";
import type { Equipment, Release, Run } from "./run.ts";

/** What an attempt must hold to work: the review gate's consent, and a slot. */
export interface Permit {
  take(): Promise<void>;
  /** Gives the permit up while `work` lasts, for work that needs a slot or a review of its own. */
  stepAside<T>(deadline: Deadline, work: () => Promise<T>): Promise<T>;
  /** While the attempt has stepped aside: resolves once it holds the permit again. */
  whenHeld(): Promise<void> | undefined;
  /** Gives the permit up for good. */
  end(): void;
}

/** A type that only waits takes no slot. A task that the review added is already inside the gate. */
export function permitFor(job: Job, step: Step, { waits }: Pick<SubagentType, "waits">, equipment: Equipment): Permit {
  const { host, review, slots, failFast } = job.flow.run;
  return createPermit(async () => {
    const releaseLock = host.hasWriter && !job.added ? await review.admit(job, step, equipment) : undefined;
    if (!waits) await slots.take(job.priority);
    return () => {
      releaseLock?.();
      if (waits) return;
      // Under --fail-fast, a failure must be known before the next in the queue is let in.
      if (failFast.enabled) setImmediate(slots.release);
      else slots.release();
    };
  });
}

/** For a check, which needs only a slot. */
export const slotPermit = ({ slots }: Run): Permit =>
  createPermit(async () => {
    await slots.take();
    return slots.release;
  });

function createPermit(acquire: () => Promise<Release>): Permit {
  let giveBack: Release | undefined;
  let hasEnded = false;
  /** The work that the attempt has stepped aside for. The last of it to finish takes the permit back. */
  let aside: { count: number; isOver: Promise<void>; finish(): void } | undefined;
  let retaking: Promise<void> | undefined;

  async function take(): Promise<void> {
    giveBack = await acquire();
    if (hasEnded) release();
  }

  function release(): void {
    giveBack?.();
    giveBack = undefined;
  }

  async function stepAside<T>(deadline: Deadline, work: () => Promise<T>): Promise<T> {
    while (retaking) await retaking;
    if (!aside) {
      let finish = () => {};
      const isOver = new Promise<void>((resolve) => {
        finish = resolve;
      });
      aside = { count: 0, isOver, finish };
    }
    const current = aside;
    current.count++;
    release();
    try {
      return await work();
    } finally {
      if (--current.count === 0) {
        retaking = take().finally(() => {
          retaking = undefined;
          aside = undefined;
          current.finish();
        });
        await deadline.queued(retaking);
      }
    }
  }

  return {
    take,
    stepAside,
    whenHeld: () => aside?.isOver,
    end() {
      hasEnded = true;
      release();
    },
  };
}
