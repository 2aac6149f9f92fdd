import { typeAsSpecialist } from "../compile/compile-specialists.ts";
import type { Program } from "../graph/program.ts";
import { render, renderValue } from "../graph/render.ts";
import type { Specialist, Step, Task } from "../graph/task.ts";
import { canReview } from "../graph/traits.ts";
import { DEFAULT_TYPE } from "../spec/defaults.ts";
import { overseerTier } from "../task/consult.ts";
import type { Flow, Job, Unit } from "../task/flow.ts";
import { attemptsOf } from "../task/record.ts";
import type { Run } from "../task/run.ts";

const stepFor = (specialist: Specialist, tier: string, prompt: string): Step => ({
  specialist,
  tier,
  prompt: [prompt],
  options: specialist.options,
});

/** The step of a review that the run adds. A spec takes that over by giving its own specialist the default type's name. */
export function reviewerStep({ program }: Pick<Flow, "program">, prompt: string): Step {
  const builtIn = typeAsSpecialist(DEFAULT_TYPE.review, program.registry);
  const own = program.specialists.get(DEFAULT_TYPE.review);
  const specialist = own && canReview(program.registry, own) ? own : builtIn;
  return stepFor(specialist, specialist.tier === builtIn.tier ? overseerTier(program) : specialist.tier, prompt);
}

export const reviserStep = ({ program }: Flow, prompt: string): Step =>
  stepFor(typeAsSpecialist(DEFAULT_TYPE.task, program.registry), overseerTier(program), prompt);

const firstEvent = ({ units: [unit] }: Job): number => (unit && attemptsOf(unit)[0]?.[0]?.startEvent) ?? 0;

/** In the order in which their work began, which a resumed run doesn't change. */
const ownJobs = (run: Run): Job[] =>
  run.review.jobs
    .flatMap((job) => (job.added ? [] : [{ job, order: firstEvent(job) }]))
    .sort((a, b) => a.order - b.order)
    .map(({ job }) => job);

export type Fixer = (prompt: string) => { flow: Flow; step: Step };

export const writerUnits = (run: Run): Unit[] =>
  ownJobs(run).flatMap(({ units }) =>
    units.filter((unit) =>
      attemptsOf(unit)
        .flat()
        .some(({ writer }) => writer),
    ),
  );

export const modelUnits = (run: Run): Unit[] =>
  ownJobs(run).flatMap(({ units }) =>
    units.filter((unit) =>
      attemptsOf(unit)
        .flat()
        .some(({ asks }) => asks.size),
    ),
  );

/** A fix is made by the last specialist that changed a file, so that it has no tool that the spec didn't give. */
export function fixerFor(run: Run): Fixer | undefined {
  const writers = writerUnits(run).flatMap((unit) =>
    attemptsOf(unit).flatMap((attempts, index) => {
      const step = unit.job.task.steps[index];
      return step && attempts.some(({ writer }) => writer)
        ? [{ unit, step, changed: attempts.some(({ changed }) => changed?.length) }]
        : [];
    }),
  );
  const chosen = writers.findLast(({ changed }) => changed) ?? writers.at(-1);
  if (!chosen) return undefined;
  const { unit, step } = chosen;
  const specialist = { ...step.specialist, instructions: [render(step.specialist.instructions, unit.scope)] };
  const options = { json: renderValue(step.options, unit.scope) };
  return (prompt) => ({ flow: unit.job.flow, step: { ...stepFor(specialist, step.tier, prompt), options } });
}

/** Whether the user wrote this task, and it ends in one verdict of a type that can review. */
export function mayServeAsReview({ registry }: Program, { planned, items, steps }: Task): boolean {
  const last = steps.at(-1);
  return !planned && !items && last !== undefined && !last.schema && canReview(registry, last.specialist);
}

/** The written reviewers that have judged exactly this diff, since the event numbered `since`. */
export const servingReviewers = (run: Run, diff: string, since: number): Unit[] =>
  ownJobs(run)
    .filter(({ flow, task }) => mayServeAsReview(flow.program, task))
    .flatMap(({ units }) => units)
    .filter(
      ({ status, latest }) =>
        status === "done" && latest?.attempt.diff === diff && (latest.attempt.endEvent ?? 0) > since,
    );
