// A unit's checkout: whether it has one, and what it is made from.
import type { StepRef } from "@wavework/sdk";
import type { Checkout } from "../checkout/checkout.ts";
import type { Checkouts } from "../checkout/checkouts.ts";
import type { Step } from "../graph/task.ts";
import { labelOf } from "../journal/attempts.ts";
import type { Attempt } from "../journal/state.ts";
import type { Work } from "../journal/trees.ts";
import { firstFew } from "../text/quote.ts";
import type { Job, Unit } from "./flow.ts";
import { attemptsOf } from "./record.ts";

/** Whether a step's commands could run what a model wrote. They then run in a checkout, and not in the workspace. */
export function isAfterWriter({ flow, task }: Job, step: Step): boolean {
  const { host, journal } = flow.run;
  if (!host.hasWriter) return false;
  if (flow.parentIsAfterWriter || host.followsWriterInGraph(flow.program, flow.graph, task, step)) return true;
  const { trees } = journal.state;
  if (!trees) return false;
  // The graph doesn't show an earlier plan's writers, nor those of a spec that a plugin names only as it runs.
  const followsUnknown =
    task.dependencies.length > 0 && trees.merges.some((merge) => merge.writer && merge.task.includes("/"));
  return Boolean(task.planned || trees.applied) || followsUnknown;
}

/** In an evaluation, even a command that follows no writer must keep out of the workspace. */
export const runsInCheckout = (job: Job, step: Step): boolean => job.flow.run.host.isTrial || isAfterWriter(job, step);

/** Whether a spec that the unit ran has changes in the run's tree. */
export function hasNestedChanges(unit: Unit): boolean {
  const ranSpec = attemptsOf(unit).some((attempts) => attempts.at(-1)?.nestedVersion);
  const merges = (ranSpec && unit.job.flow.run.journal.state.trees?.merges) || [];
  return merges.some(({ task }) => task.startsWith(`${labelOf(unit.ref)}/`));
}

export const placeOfStep = ({ ref }: Unit, step: number): StepRef => (step ? { ...ref, step } : ref);

export interface SavedWork {
  place: StepRef;
  attempt: Attempt;
  work: Work;
}

/** What the unit's present attempts saved, in order. Each has all of the one before it, unless that was merged. */
export function savedWorkOf(unit: Unit, beforeStep = Number.POSITIVE_INFINITY): SavedWork[] {
  return attemptsOf(unit)
    .slice(0, beforeStep)
    .flatMap((attempts, step) =>
      attempts.flatMap((attempt) =>
        attempt.work ? [{ place: placeOfStep(unit, step), attempt, work: attempt.work }] : [],
      ),
    );
}

export function unmergedWorkOf(unit: Unit, beforeStep?: number): SavedWork | undefined {
  const latest = savedWorkOf(unit, beforeStep).at(-1);
  return latest?.attempt.isMerged ? undefined : latest;
}

/** The unit's checkout, with its unmerged work; or with none, the run's tree. */
export async function checkoutOf(unit: Unit): Promise<Checkout> {
  const { run, program } = unit.job.flow;
  const { pool, tree } = run.checkouts as Checkouts;
  const saved = unmergedWorkOf(unit);
  const kept = unit.checkout && pool.takeUp(unit.checkout) ? unit.checkout : undefined;
  if (kept) {
    if (kept.work !== saved?.work) await kept.moveTo(await tree.startFor(saved?.work));
    await kept.ready();
    return kept;
  }
  const equipment = await Promise.all(unit.job.task.steps.map(({ specialist }) => run.host.equip(program, specialist)));
  const whole = equipment.some(({ needsWholeCheckout }) => needsWholeCheckout);
  unit.checkout = await pool.open(await tree.startFor(saved && (await onPresentBase(unit, saved))), { whole });
  return unit.checkout;
}

/** Work from before the workspace was last read is moved onto the run's tree if it fits there, or has to be. */
async function onPresentBase(unit: Unit, { attempt, work }: SavedWork): Promise<Work> {
  const { checkouts, journal } = unit.job.flow.run;
  const { tree, store } = checkouts as Checkouts;
  if ((attempt.workEvent ?? 0) > (await tree.current()).basedAt) return work;
  const moved = await tree.carryOver(work);
  if (!moved.conflicts.length) return moved.work;
  const { canBeRead } = await import("../git/trees.ts");
  if (await canBeRead(store, work.tree)) return work;
  const text = `${labelOf(unit.ref)} goes on without its changes to ${firstFew(moved.conflicts, 5)}, which no longer fit`;
  journal.emit({ type: "notice", task: unit.job.id, text });
  return moved.work;
}

/** For a unit that has nothing to do just now. One that has ended gives its checkout up. */
export function putCheckoutAway(unit: Unit): void {
  const { checkout, status } = unit;
  if (!checkout) return;
  const { pool, mayHaveInstalled } = unit.job.flow.run.checkouts as Checkouts;
  const saved = ["reported", "candidate", "verified"].includes(status) ? unmergedWorkOf(unit) : undefined;
  if (!saved) {
    pool.release(checkout);
    unit.checkout = undefined;
    return;
  }
  const attempts = attemptsOf(unit).flat();
  const hasIgnored = attempts.some(({ leftBehind }) => leftBehind);
  const hasInstalled = hasIgnored && mayHaveInstalled(attempts.flatMap(({ changed = [] }) => changed));
  pool.setAside(checkout, hasInstalled ? "an install" : hasIgnored ? "ignored files" : "nothing");
}
