// The places in a run where checks and the review come first. The review itself is loaded only when it is needed.

import type { Json } from "@wavework/sdk";
import { Failure } from "../control/control.ts";
import { createMutex } from "../control/mutex.ts";
import { throwAsFailure } from "../control/reason.ts";
import type { Program } from "../graph/program.ts";
import type { Step } from "../graph/task.ts";
import { runsSpec } from "../graph/traits.ts";
import { withParents } from "../journal/attempts.ts";
import { type Flow, type Job, rootOf, type Unit } from "../task/flow.ts";
import { mergeUnit } from "../task/merge.ts";
import type { ReviewGate } from "../task/run.ts";
import { saveOutput } from "../task/save.ts";
import type { Inspection } from "../verify/inspection.ts";
import { mayServeAsReview } from "./pick-reviewer.ts";
import type { RunChecks } from "./request.ts";
import { createWritersAtWork } from "./writers-at-work.ts";

export interface RunReview extends ReviewGate {
  /** Takes note of a nested spec that is about to run, which may ask for a review. */
  include(program: Program): void;
  /** For the end of the run. */
  inspectRun: Inspection;
  /** For the end of a nested spec, whose changes the run's own review covers. */
  inspectNested: Inspection;
  /** For a run that has passed: lands its changes, and saves what has waited for that. Returns why it fails after all, if so. */
  finish(flow: Flow, output: Json): Promise<string | undefined>;
  /** The same for what sandboxed commands under `then` have changed, once that has passed the checks. */
  finishThen(flow: Flow, output: Json): Promise<string | undefined>;
}

export function createReviewGate(given: { hasWriter: boolean; reviewsAlways: boolean; isTrial?: boolean }): RunReview {
  let always = given.reviewsAlways;
  const isReviewed = () => given.hasWriter || always;
  const jobs: Job[] = [];
  const checks: RunChecks = { nested: new Map(), waiting: new Set() };
  const unsaved: Unit[] = [];
  /** Held from a review's first check to its landing, so that nothing is merged meanwhile. */
  const reviewing = createMutex();

  async function approve(flow: Flow, checksOnly = false): Promise<void> {
    const { trees } = flow.run.journal.state;
    if (!trees || trees.settled) return;
    const { reviewWork } = await import("./rounds.ts");
    const { failure } = await reviewWork(rootOf(flow), { checksOnly, checks });
    if (failure)
      throw new Failure(`it could not go on, because the changes before it were not accepted: ${failure}`, {
        final: true,
      });
  }

  const writers = createWritersAtWork();

  /** A conflict is left for the unit's barrier. */
  async function afterWriters(asker: Unit, review: () => Promise<void>): Promise<void> {
    for (let unit: Unit | undefined = asker; unit; unit = unit.job.flow.caller) writers.leave(unit);
    await writers.allLeft();
    const verified = jobs.flatMap(({ units }) => units.filter(({ status }) => status === "verified"));
    for (const unit of verified) await mergeUnit(unit);
    return reviewing(review);
  }

  const gate: RunReview = {
    jobs,
    writers,
    track(job) {
      if (isReviewed()) jobs.push(job);
    },
    forget(tasks) {
      const stays = ({ id }: Job) => !withParents(id).some((each) => tasks.has(each));
      for (const job of jobs.splice(0)) if (stays(job)) jobs.push(job);
      for (const unit of unsaved.splice(0)) if (stays(unit.job)) unsaved.push(unit);
    },
    include(program) {
      always ||= program.review === "always";
    },
    saveOnceApproved: (unit) => void unsaved.push(unit),
    betweenReviews: (flow, merge) => (flow.isInReview ? merge() : reviewing(merge)),
    requireApproved: (asker) => afterWriters(asker, () => approve(asker.job.flow)),

    requireLanded: (asker) =>
      afterWriters(asker, async () => {
        const { flow } = asker.job;
        if (given.isTrial) throw new Failure("no command may leave the sandbox in an evaluation", { final: true });
        if (!flow.run.journal.state.trees) return;
        const { checkMayLand, landForCommand } = await import("./landing.ts");
        checkMayLand(flow.run);
        await approve(flow);
        await landForCommand(rootOf(flow), checks);
      }),

    async beforeReviewer(job, step) {
      // The spec's checks go first, so that the reviewer isn't paid to read work that must change anyway.
      if (await isFinalReviewer(job, step)) await reviewing(() => approve(job.flow, true));
    },

    async inspectRun(flow, { output = null, failure }) {
      if (failure || !(isReviewed() || flow.program.checks.length)) return { failure };
      return (await import("./inspect.ts")).inspectRun(flow, output, always, checks);
    },

    async inspectNested(flow, { output = null }) {
      if (!flow.program.checks.length) return {};
      const { inspectNested } = await import("./inspect.ts");
      return inspectNested(
        flow,
        output,
        checks,
        flow.isInReview ? undefined : () => gate.requireLanded(flow.caller as Unit),
      );
    },

    async finish(flow, output) {
      if (given.isTrial && checks.waiting.size) return "no check may leave the sandbox in an evaluation";
      const lands = flow.run.journal.state.trees && !given.isTrial;
      const failure = lands ? await (await import("./landing.ts")).landAtEnd(flow, output, checks) : undefined;
      for (const unit of failure ? [] : unsaved.splice(0)) await saveOutput(unit).catch(throwAsFailure);
      return failure;
    },

    async finishThen(flow, output) {
      const { trees } = flow.run.journal.state;
      if (!trees || trees.settled) return undefined;
      const { failure } = await (await import("./rounds.ts")).reviewWork(flow, { checks, checksOnly: true });
      return failure ? `what the tasks under then changed has not landed: ${failure}` : gate.finish(flow, output);
    },
  };
  return gate;
}

/** Whether this step is a reviewer task of the top-level spec's own, which no writer can follow. */
async function isFinalReviewer({ task, flow }: Job, step: Step): Promise<boolean> {
  const { program, caller, graph, settled, run } = flow;
  if (caller || flow.result !== undefined || step !== task.steps.at(-1) || !mayServeAsReview(program, task))
    return false;
  const others = [...graph.tasks.values()].filter((other) => other !== task && !settled.has(other.id));
  const specialists = others.flatMap(({ steps }) => steps.map(({ specialist }) => specialist));
  if (specialists.some((specialist) => runsSpec(program.registry, specialist))) return false;
  const own = task.steps.map(({ specialist }) => specialist);
  const equipment = await Promise.all([...own, ...specialists].map((each) => run.host.equip(program, each))).catch(
    throwAsFailure,
  );
  return !equipment.some(({ writer }) => writer);
}
