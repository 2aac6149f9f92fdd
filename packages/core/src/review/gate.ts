// The places in a run where checks and the review come first. The review itself is loaded only when it is needed.
import { Failure } from "../control/control.ts";
import { throwAsFailure } from "../control/reason.ts";
import type { Program } from "../graph/program.ts";
import type { Step } from "../graph/task.ts";
import { runsSpec } from "../graph/traits.ts";
import { type Flow, type Job, rootOf, versionOfFlow } from "../task/flow.ts";
import type { Release, ReviewGate } from "../task/run.ts";
import type { Inspection } from "../verify/inspection.ts";
import type { Checklist } from "../verify/workspace-checks.ts";
import { mayServeAsReview } from "./pick-reviewer.ts";
import { createTwoSidedLock } from "./two-sided-lock.ts";
import { unreviewedChanges } from "./unreviewed.ts";

export interface RunReview extends ReviewGate {
  /** Takes note of a nested spec that is about to run, which may ask for a review. */
  include(program: Program): void;
  /** For the end of the run. */
  inspectRun: Inspection;
  /** For the end of a nested spec, whose changes the run's own review covers. */
  inspectNested: Inspection;
}

export function createReviewGate(given: { hasWriter: boolean; reviewsAlways: boolean }): RunReview {
  let always = given.reviewsAlways;
  const isReviewed = () => given.hasWriter || always;
  const jobs: Job[] = [];
  const nestedChecks: Checklist[] = [];
  const lock = createTwoSidedLock<"writing" | "reviewed">();
  let lastReview: Promise<unknown> = Promise.resolve();

  async function reviewIfChanged(root: Flow, checksOnly: boolean): Promise<string | undefined> {
    if (!(await unreviewedChanges(root).catch(throwAsFailure))) return undefined;
    const { reviewWork } = await import("./rounds.ts");
    return (await reviewWork(root, { checksOnly, nestedChecks })).failure;
  }

  async function requireApproved(flow: Flow, checksOnly = false): Promise<Release> {
    const release = await lock("reviewed");
    const review = lastReview.then(() => reviewIfChanged(rootOf(flow), checksOnly));
    lastReview = review.catch(() => {});
    try {
      const failure = await review;
      if (!failure) return release;
      throw new Failure(`it did not run, because the changes before it were not accepted: ${failure}`, { final: true });
    } catch (error) {
      release();
      throw error;
    }
  }

  return {
    jobs,
    track(job) {
      if (isReviewed()) jobs.push(job);
    },
    include(program) {
      always ||= program.review === "always";
    },
    requireApproved,
    hasUnapprovedChanges: async (flow) => (await unreviewedChanges(flow)) !== undefined,

    async admit(job, step, { writer }) {
      if (writer) return lock("writing");
      if (await isFinalReviewer(job, step)) {
        // The spec's checks go first, so that the reviewer isn't paid to read work that must change anyway.
        const release = await requireApproved(job.flow, true);
        release();
      }
      return undefined;
    },

    async inspectRun(flow, { output = null, failure }) {
      if (failure || !(isReviewed() || flow.program.checks.length)) return { failure };
      return (await import("./inspect.ts")).inspectRun(flow, output, always, nestedChecks);
    },

    async inspectNested(flow, { output = null }) {
      if (!flow.program.checks.length) return {};
      const { ownChecks, whyChecksFail } = await import("./inspect.ts");
      nestedChecks.push(ownChecks(flow, output));
      return { failure: await whyChecksFail(flow, output, versionOfFlow(flow)) };
    },
  };
}

/** Whether this step is a written reviewer that no writer can follow, in a top-level spec that has checks. */
async function isFinalReviewer({ task, flow }: Job, step: Step): Promise<boolean> {
  const { program, parent, graph, settled, run } = flow;
  if (parent || !program.checks.length || step !== task.steps.at(-1) || !mayServeAsReview(program, task)) return false;
  const others = [...graph.tasks.values()].filter((other) => other !== task && !settled.has(other.id));
  const specialists = others.flatMap(({ steps }) => steps.map(({ specialist }) => specialist));
  if (specialists.some((specialist) => runsSpec(program.registry, specialist))) return false;
  const equipment = await Promise.all(specialists.map((each) => run.host.equip(program, each))).catch(throwAsFailure);
  return !equipment.some(({ writer }) => writer);
}
