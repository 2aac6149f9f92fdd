import { typeAsSpecialist } from "../compile/compile-specialists.ts";
import { topRungOf } from "../graph/ladder.ts";
import type { Program } from "../graph/program.ts";
import { render, renderValue } from "../graph/render.ts";
import type { Specialist, Step, Task } from "../graph/task.ts";
import { callsModel, canReview } from "../graph/traits.ts";
import { DEFAULT_TYPE } from "../spec/defaults.ts";
import { overseerTier } from "../task/consult.ts";
import type { Flow, Job, Unit } from "../task/flow.ts";
import { isLeftOut } from "../task/flow.ts";
import { attemptsOf } from "../task/record.ts";
import type { Run } from "../task/run.ts";
import { quote, sections } from "../text/quote.ts";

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
  const tier = topRungOf(specialist);
  return stepFor(specialist, tier === builtIn.tier ? overseerTier(program) : tier, prompt);
}

/** The tier of a review that the run adds, unless the reviewer calls no model. */
export function reviewerTiers(program: Program): string[] {
  const { specialist, tier } = reviewerStep({ program }, "");
  return callsModel(program.registry, specialist) ? [tier] : [];
}

export const reviserStep = ({ program }: Flow, prompt: string): Step =>
  stepFor(typeAsSpecialist(DEFAULT_TYPE.task, program.registry), overseerTier(program), prompt);

const firstEvent = ({ units: [unit] }: Job): number => (unit && attemptsOf(unit)[0]?.[0]?.startEvent) ?? 0;

/** In the order in which their work began, which a resumed run doesn't change. */
export const ownJobs = (run: Run): Job[] =>
  run.review.jobs
    .flatMap((job) => (job.flow.isInReview || isLeftOut(job.flow) ? [] : [{ job, order: firstEvent(job) }]))
    .sort((a, b) => a.order - b.order)
    .map(({ job }) => job);

export type Fixer = (prompt: string) => { flow: Flow; step: Step };

export const isWriterUnit = (unit: Unit): boolean =>
  attemptsOf(unit)
    .flat()
    .some(({ writer }) => writer);

export const writerUnits = (run: Run): Unit[] => ownJobs(run).flatMap(({ units }) => units.filter(isWriterUnit));

export const modelUnits = (run: Run): Unit[] =>
  ownJobs(run).flatMap(({ units }) =>
    units.filter((unit) =>
      attemptsOf(unit)
        .flat()
        .some(({ turns }) => turns.length),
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
  return (prompt) => ({ flow: chosen.unit.job.flow, step: likeStep(chosen.unit, chosen.step, prompt) });
}

/** A step on its top rung with another prompt, and with the placeholders of its specialist and options as they were for this unit. */
function likeStep({ scope }: Unit, step: Step, prompt: string): Step {
  const specialist = { ...step.specialist, instructions: [render(step.specialist.instructions, scope)] };
  return { ...stepFor(specialist, topRungOf(step), prompt), options: { json: renderValue(step.options, scope) } };
}

/** One of the spec's own reviewer tasks, for another round. Absent if the spec no longer has it. */
export function reviewerAgain(
  run: Run,
  id: string,
  prompt: string,
): { flow: Flow; step: Step; id: string } | undefined {
  const job = ownJobs(run).find((each) => each.id === id);
  const [unit] = job?.units ?? [];
  const step = job?.task.steps.at(-1);
  if (!job || !unit || !step) return undefined;
  const asked = quote("task", unit.latest?.attempt.basis.prompt ?? "", { id });
  return {
    id,
    flow: job.flow,
    step: likeStep(unit, step, sections(prompt, `Judge by what you were first asked:\n${asked}`)),
  };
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
