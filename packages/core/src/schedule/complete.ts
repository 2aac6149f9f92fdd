import { Halted } from "../control/control.ts";
import { advance } from "../task/advance.ts";
import { putCheckoutAway } from "../task/checkout.ts";
import { endJobIfSettled, endUnitFor, needsWork } from "../task/end-job.ts";
import type { Flow, Job, Unit } from "../task/flow.ts";
import { awaitsChoice, chosenBefore } from "../task/keep.ts";
import { isVerified } from "../task/requirements.ts";
import { checkUnit } from "../verify/checks.ts";
import { judgeReports } from "../verify/judge.ts";
import { mergeVerified } from "./merge-verified.ts";

const GROUP_UNITS = 64;

/** Gives each of these reports a verdict in the journal. */
export type Judge = (flow: Flow, reports: Unit[], jobs: Job[]) => Promise<void>;

/** Takes jobs from launch to their statuses: a whole wave, or one task of an eager run. */
export async function complete(flow: Flow, jobs: Job[], judge: Judge = judgeReports): Promise<void> {
  const hasToChoose = ({ task, ended }: Job) => task.keep !== undefined && !ended;
  // If the item that was kept fails to merge, the others get their turn.
  do {
    await verify(flow, jobs, judge);
    if (jobs.some(hasToChoose))
      await Promise.all(jobs.filter(hasToChoose).map((await import("./keep-one.ts")).keepOne));
    if (flow.run.checkouts) await mergeVerified(flow, jobs, () => verify(flow, jobs, judge));
  } while (jobs.some(hasToChoose));
}

/** Each launch acts on the verdicts so far: it passes, retries or fails each report. */
async function verify(flow: Flow, jobs: Job[], judge: Judge): Promise<void> {
  try {
    for (let reports = await launch(jobs); reports.length; reports = await launch(jobs)) {
      // A report that fails a check is retried first, so that the judge is called once for them all.
      if (!(await allPassChecks(reports))) continue;
      const unjudged = reports.filter((unit) => !isVerified(unit));
      if (unjudged.length) await judge(flow, unjudged, jobs);
    }
  } catch (error) {
    if (!(error instanceof Halted)) throw error;
    for (const unit of await launch(jobs)) {
      unit.status = "pending";
      unit.reason = `its report is not yet verified: ${error.message}`;
      putCheckoutAway(unit);
    }
    for (const job of jobs) endJobIfSettled(job);
  }
}

/** Starts all the work together, and waits at the barrier. Returns the reports that are still to be verified. */
async function launch(jobs: Job[]): Promise<Unit[]> {
  await Promise.all(jobs.map(launchJob));
  return jobs.flatMap(({ units }) => units.filter(needsWork));
}

async function launchJob(job: Job): Promise<void> {
  const checksAtOnce = job.flow.run.checkouts || job.task.keep;
  // If the item that was kept before still stands, those that it outdoes are not begun.
  const chosen = job.task.keep === "first" && chosenBefore(job);
  if (chosen && needsWork(chosen)) await advanceAndCheck(chosen);
  const units = job.units.filter(needsWork);
  await Promise.all(checksAtOnce ? units.map(advanceAndCheck) : await startInGroups(job, units));
  endJobIfSettled(job);
}

/**
 * A unit that waits for a slot takes memory. So each group of a long list is started only when the queue for slots
 * has reached the group before it.
 */
async function startInGroups({ flow, priority }: Job, units: Unit[]): Promise<Promise<void>[]> {
  const { slots } = flow.run;
  const started: Promise<void>[] = [];
  for (const [index, unit] of units.entries()) {
    if (index > 0 && index % GROUP_UNITS === 0) {
      await slots.take(priority);
      slots.release();
    }
    started.push(advance(unit));
  }
  return started;
}

/** A unit's checks run as soon as it reports, while its checkout still has all that its commands left there. */
async function advanceAndCheck(unit: Unit): Promise<void> {
  await advance(unit);
  try {
    while (unit.status === "reported" && !(await checkUnit(unit))) await advance(unit);
    if (unit.status === "reported" && awaitsChoice(unit)) await advance(unit);
  } catch (error) {
    endUnitFor(unit, error);
  }
  unit.job.flow.run.review.writers.leave(unit);
  putCheckoutAway(unit);
}

async function allPassChecks(reports: Unit[]): Promise<boolean> {
  const results = await Promise.allSettled(reports.map(checkUnit));
  for (const result of results) if (result.status === "rejected") throw result.reason;
  return results.every((result) => result.status === "fulfilled" && result.value);
}
