import { Halted } from "../control/control.ts";
import { reasonFor } from "../control/reason.ts";
import { messageOf } from "../diagnostics/diagnostic.ts";
import { labelOf, versionOf } from "../journal/attempts.ts";
import { digest } from "../journal/digest.ts";
import { copyField, loaderOf } from "../journal/lazy.ts";
import type { EventOf } from "../journal/state.ts";
import { failureOf, whyItemsFailed } from "./failed-items.ts";
import type { Flow, Job, Settled, Unit } from "./flow.ts";
import { saveOutput, waitsForApproval } from "./save.ts";

/** One short version for several. */
export function joinVersions(versions: (string | number | undefined)[]): string {
  const joined = versions.join(",");
  return joined.length > 40 ? digest(joined) : joined;
}

export const versionOfJob = ({ units }: Job): string =>
  joinVersions(units.map(({ latest }) => versionOf(latest?.attempt)));

export const needsWork = ({ status }: Unit): boolean => status === "open" || status === "reported";

const isSettled = (unit: Unit): boolean => !needsWork(unit) && unit.status !== "verified";

export function failUnit(unit: Unit, reason: string): void {
  unit.status = "failed";
  unit.reason = reason;
  unit.job.flow.run.failFast.noteFailure(labelOf(unit.ref));
}

/** A halt leaves the unit pending, and any other error fails it. */
export function endUnitFor(unit: Unit, error: unknown): void {
  if (error instanceof Halted) Object.assign(unit, { status: "pending", reason: error.message });
  else failUnit(unit, reasonFor(error));
}

/** Marks a verified unit done, once its output is saved. */
export async function passUnit(unit: Unit): Promise<void> {
  unit.status = "done";
  try {
    if (!unit.job.task.save) return;
    if (waitsForApproval(unit.job)) unit.job.flow.run.review.saveOnceApproved(unit);
    else await saveOutput(unit);
  } catch (error) {
    if (error instanceof Halted) throw error;
    failUnit(unit, `its output could not be saved: ${messageOf(error)}`);
  }
}

/** Gives a task its status, once every one of its units has one. */
export function endJobIfSettled(job: Job): void {
  const { flow, task, units } = job;
  if (job.ended || !units.every(isSettled)) return;
  job.ended = true;
  const failed = units.filter(({ status }) => status === "failed");
  const decisive = units.find(({ status }) => status === "pending") ?? failed[0];
  const status = decisive?.status === "pending" ? "pending" : decisive ? "failed" : "done";
  const failures = task.items && failed.length ? failed.map(failureOf) : undefined;
  const reason = failures && status === "failed" ? whyItemsFailed(job, failures) : decisive?.reason;
  const version = status === "done" ? versionOfJob(job) : status + versionOfJob(job);
  endTask(
    flow,
    task.id,
    { status, reason, output: "", version, failure: job.failure },
    {
      steps: task.steps.length === 1 ? undefined : task.steps.length,
      kept: (status === "done" && !job.worked && units.length > 0) || undefined,
      failedItems: failures?.map(({ item }) => item),
      failures,
    },
  );
}

export function endTask(
  flow: Flow,
  id: string,
  settled: Settled,
  details: Pick<EventOf<"task_ended">, "steps" | "kept" | "failedItems" | "failures">,
): void {
  const { run } = flow;
  const task = flow.prefix + id;
  run.journal.emit({ type: "task_ended", task, status: settled.status, reason: settled.reason, ...details });
  const stored = run.journal.state.tasks.get(task);
  if (stored && (loaderOf(stored, "output") || stored.output !== undefined)) copyField(settled, stored, "output");
  if (settled.status === "failed") {
    settled.failure = id;
    run.failFast.noteFailure(task);
  }
  flow.settled.set(id, settled);
}
