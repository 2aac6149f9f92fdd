// Taking a unit's changes into the run's tree.

import type { Carried } from "../checkout/carry.ts";
import type { Checkouts } from "../checkout/checkouts.ts";
import { Failure } from "../control/control.ts";
import { tellOnce } from "../journal/notice.ts";
import type { Attempt } from "../journal/state.ts";
import type { Work } from "../journal/trees.ts";
import { firstFew, sections } from "../text/quote.ts";
import { placeOfStep, type SavedWork, savedWorkOf } from "./checkout.ts";
import type { Unit } from "./flow.ts";
import { awaitsChoice } from "./keep.ts";
import { attemptsOf } from "./record.ts";

export type Conflict = Carried & { work: Work };

/** The latest work, and any before it that was merged by itself and has been taken out again. */
export function workToMerge(unit: Unit, beforeStep?: number): SavedWork[] {
  const all = savedWorkOf(unit, beforeStep);
  const latest = all.at(-1);
  return all.filter((each) =>
    each === latest
      ? !each.attempt.isMerged
      : each.attempt.isMerged === false && each.work.origin !== latest?.work.origin,
  );
}

/** Returns the conflict, if there is one. The run's tree then stays as it was. */
export async function mergeUnit(unit: Unit, beforeStep?: number): Promise<Conflict | undefined> {
  const { flow } = unit.job;
  if (!workToMerge(unit, beforeStep).length) return undefined;
  // A review may merge the unit while this waits for its turn.
  return flow.run.review.betweenReviews(flow, () => mergeEach(unit, workToMerge(unit, beforeStep)));
}

async function mergeEach(unit: Unit, saved: SavedWork[]): Promise<Conflict | undefined> {
  const { tree, pool, mayHaveInstalled, installFolder } = unit.job.flow.run.checkouts as Checkouts;
  // What a writer did to an ignored file may reach the tree through a later step's command.
  const hasWritten = ({ writer, changed, leftBehind, work }: Attempt) =>
    writer && (leftBehind || (changed?.length ?? work));
  const writer = attemptsOf(unit).flat().some(hasWritten);

  for (const { place, attempt, work } of saved) {
    let installed: string[] | undefined;
    async function install(files: string[]): Promise<string[] | undefined> {
      const { checkout } = unit;
      const isDue = writer && mayHaveInstalled(files) && checkout && pool.takeUp(checkout);
      installed = isDue ? await checkout.keepInstalled(installFolder(attempt.startEvent)) : undefined;
      return installed;
    }
    const conflict = await tree.merge({ place, work, writer, install });
    if (conflict) return conflict;
    tellOfIgnored(unit, installed);
  }
  // Outside an evaluation, a command that follows no writer runs in the workspace, and what it leaves is the base.
  if (unit.job.flow.run.host.isTrial && !writer) await tree.takeAsBase();
  return undefined;
}

function tellOfIgnored(unit: Unit, installed: string[] | undefined): void {
  const left = leftBehindBy(unit);
  if (!left.length) return;
  const fate = installed?.length
    ? "go on to later tasks, since a lock file changed, and don't land"
    : "stay in its checkout";
  const text = `${unit.job.id} changed ignored files, which ${fate}: ${firstFew(left, 5)}`;
  tellOnce(unit.job.flow.run.journal, text, { task: unit.job.id });
}

export const leftBehindBy = (unit: Unit): string[] => [
  ...new Set(attemptsOf(unit).flatMap((step) => step.at(-1)?.leftBehind ?? [])),
];

/** For a unit that cannot go on until its changes so far are reviewed. Its report is not verified yet. */
export async function mergeEarly(unit: Unit, beforeStep?: number): Promise<void> {
  if (awaitsChoice(unit) && workToMerge(unit, beforeStep).length)
    throw new Failure("its changes cannot be reviewed before keep has chosen an item", { final: true });
  const conflict = await mergeUnit(unit, beforeStep);
  if (!conflict) return;
  sendBack(unit, conflict);
  throw new SentBack(`its changes to ${firstFew(conflict.conflicts, 10)} conflict with another task's`);
}

/** For a chain that has been shortened since an earlier session. */
export function withdrawRemovedSteps(unit: Unit): void {
  const { flow, task, id } = unit.job;
  const { state, emit } = flow.run.journal;
  const removed = state.tasks.get(id)?.units[unit.ref.item ?? 0]?.steps.slice(task.steps.length) ?? [];
  if (removed.some(({ attempts }) => attempts.some(({ isMerged }) => isMerged)))
    emit({ type: "work_withdrawn", ...placeOfStep(unit, task.steps.length) });
}

/** Unwinds a unit that has a turn to take on a conflict. */
export class SentBack extends Failure {}

/** Has the unit's last writer go on from the merged files. The user's own command simply runs again. */
export function sendBack(unit: Unit, { conflicts, leftOut, work }: Conflict): void {
  const steps = attemptsOf(unit);
  const writerStep = steps.findLastIndex((attempts) => attempts.at(-1)?.writer);
  const step = writerStep >= 0 ? writerStep : steps.findIndex((attempts) => attempts.at(-1)?.work);
  const reason = sections(
    `Another task's changes to ${firstFew(conflicts, 20)} were merged first, and yours conflict with them. The files now hold that task's changes. They hold any other work of yours too, but not these changes:`,
    leftOut,
    "Read the files again, and make those changes on them as they now are. Keep what the other task did.",
  );
  const from = writerStep >= 0 ? work : { origin: work.origin, from: work.origin, tree: work.origin };
  unit.job.flow.run.journal.emit({
    type: "conflicted",
    ...placeOfStep(unit, step),
    files: conflicts,
    reason,
    work: from,
  });
}

/** What a writer is told when it is sent back after its work was merged. */
export async function earlierChangesOf(unit: Unit): Promise<string | undefined> {
  const { checkouts } = unit.job.flow.run;
  const { attempt, work } = savedWorkOf(unit).at(-1) ?? {};
  if (!checkouts || !work || !attempt?.isMerged || work.from === work.tree) return undefined;
  const { quoteDiff } = await import("../checkout/carry.ts");
  return `These earlier changes of yours are in the files, with other tasks' changes since:\n${await quoteDiff(checkouts.store, work.from, work.tree)}`;
}
