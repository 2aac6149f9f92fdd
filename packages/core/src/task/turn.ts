import type { SubagentType } from "@wavework/sdk";
import type { Step } from "../graph/task.ts";
import type { Equipment, Job } from "./flow.ts";

/** A step's leave to work: review's, and a slot. */
export interface Turn {
  take(): Promise<void>;
  leave(): void;
}

export function turnFor(job: Job, step: Step, { waits }: Pick<SubagentType, "waits">, equipment: Equipment): Turn {
  const { admit, slots, failFast } = job.flow.run;
  let held = false;
  let admitted: (() => void) | undefined;
  return {
    async take() {
      if (admit && !job.added) admitted = await admit(job, step, equipment);
      if (!waits) await slots.take(job.priority);
      held = true;
    },
    leave() {
      if (!held) return;
      held = false;
      admitted?.();
      // Under --fail-fast, a failure must be known before the next in the queue is let in.
      if (!waits && failFast) setImmediate(slots.release);
      else if (!waits) slots.release();
    },
  };
}
