import { typeAsSpecialist } from "../compile/compile-specialists.ts";
import { render, renderValue } from "../graph/render.ts";
import type { Specialist, Step, Task } from "../graph/task.ts";
import { overseerTier } from "../task/consult.ts";
import type { Flow, Job, Run, Unit } from "../task/flow.ts";
import { attemptsOf } from "../task/record.ts";

const stepFor = (specialist: Specialist, tier: string, prompt: string): Step => ({
  specialist,
  tier,
  prompt: [prompt],
  options: specialist.options,
});

/** The spec's own specialist named `reviewer`, if that is one; else the built-in type. */
export function reviewerStep({ program }: Pick<Flow, "program">, prompt: string): Step {
  const own = program.specialists.get("reviewer");
  const specialist = own?.type === "reviewer" ? own : typeAsSpecialist("reviewer", program.registry);
  const tier =
    specialist.tier === typeAsSpecialist("reviewer", program.registry).tier ? overseerTier(program) : specialist.tier;
  return stepFor(specialist, tier, prompt);
}

export const reviserStep = ({ program }: Flow, prompt: string): Step =>
  stepFor(typeAsSpecialist("agent", program.registry), overseerTier(program), prompt);

const firstStamp = ({ units: [unit] }: Job): number => (unit && attemptsOf(unit)[0]?.[0]?.stamp) ?? 0;

/** In the order in which their work began, which a resumed run doesn't change. */
const ownJobs = (run: Run): Job[] =>
  (run.jobs ?? [])
    .flatMap((job) => (job.added ? [] : [{ job, stamp: firstStamp(job) }]))
    .sort((a, b) => a.stamp - b.stamp)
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

/** A reviewer task that the user wrote, and whose answer has the `review` shape. */
export function mayServeAsReview({ planned, items, steps }: Task, step = steps.at(-1)): boolean {
  return !planned && !items && step === steps.at(-1) && step?.specialist.type === "reviewer" && !step.schema;
}

/** The written reviewers that have judged exactly this diff, since the event numbered `since`. */
export const servingReviewers = (run: Run, diff: string, since: number): Unit[] =>
  ownJobs(run)
    .filter(({ task }) => mayServeAsReview(task))
    .flatMap(({ units }) => units)
    .filter(
      ({ status, latest }) =>
        status === "done" && latest?.attempt.diff === diff && (latest.attempt.endEvent ?? 0) > since,
    );
