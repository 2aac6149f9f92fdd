import type { StepRef, UnitRef, Verdict } from "@wavework/sdk";
import type { Asked, Attempt, PersonsReply, RunState, StepState, TaskState, Turn } from "./state.ts";

/** `ID`, or `ID[2]` for an item. */
export const labelOf = ({ task, item }: UnitRef): string => (item === undefined ? task : `${task}[${item}]`);

export const stepAt = (state: RunState, { task, item = 0, step = 0 }: StepRef): StepState | undefined =>
  state.tasks.get(task)?.units[item]?.steps[step];

export const attemptAt = (state: RunState, place: StepRef): Attempt | undefined =>
  stepAt(state, place)?.attempts.at(-1);

export const lastTurnOf = ({ turns }: Attempt): Turn | undefined => turns.at(-1);

/** The turns of one of an attempt's conversations. */
export const turnsIn = ({ turns }: Attempt, ask: string): Turn[] => turns.filter((turn) => turn.ask === ask);

/** The keys of an attempt's conversations, in the order of their first replies. */
export const asksOf = ({ turns }: Attempt): string[] => [...new Set(turns.map(({ ask }) => ask))];

/** The first verdict against an attempt, or else its last in favour. Absent if nothing has looked at it. */
export function verdictOf({ checks, judged }: Attempt): Verdict | undefined {
  const verdicts: Verdict[] = [...(checks?.values() ?? []), ...(judged ? [judged] : [])];
  return verdicts.find(({ pass }) => !pass) ?? verdicts.at(-1);
}

function* allSteps(tasks: Iterable<TaskState>): Generator<[StepRef, StepState]> {
  for (const task of tasks) {
    for (const [item, unit] of task.units.entries()) {
      for (const [index, step] of unit.steps.entries())
        yield [{ task: task.id, item: task.listed ? item : undefined, step: index || undefined }, step];
    }
  }
}

/** Every attempt that the run remembers, with its place. */
export function* allAttempts(state: RunState): Generator<[StepRef, Attempt]> {
  for (const [place, { attempts }] of allSteps([...state.tasks.values(), ...state.dropped.values()])) {
    for (const attempt of attempts) yield [place, attempt];
  }
}

export function openQuestionOf({ exchanges }: Attempt): Asked | undefined {
  const last = exchanges?.at(-1);
  return last?.reply ? undefined : last;
}

/** The questions that a stopped run is waiting on. */
export function openQuestions(state: RunState): (Asked & { place: StepRef })[] {
  const open: (Asked & { place: StepRef })[] = [];
  for (const [place, { attempts }] of allSteps(state.tasks.values())) {
    const last = attempts.at(-1);
    const question = last && openQuestionOf(last);
    if (question) open.push({ ...question, place });
  }
  return open;
}

/** The version of an attempt's report, which changes whenever the work behind the report is done again. */
export const versionOf = (attempt?: Attempt): string =>
  attempt ? `${attempt.sameAs ?? attempt.startEvent}${attempt.nestedVersion ?? ""}` : "";

/** Whether `other` is that task or item, one of its items, or a task of a spec that it runs. */
export const isPartOf = (label: string, other: string): boolean =>
  other === label || other.startsWith(`${label}/`) || other.startsWith(`${label}[`);

/** The attempts of a task or an item, and those of every spec that it ran. */
export function attemptsWithin(state: RunState, label: string): Attempt[] {
  return [...allAttempts(state)].flatMap(([place, attempt]) => (isPartOf(label, labelOf(place)) ? [attempt] : []));
}

/** The noes that a person said to an attempt's questions. */
export const refusalsOf = ({ exchanges = [] }: Attempt): PersonsReply[] =>
  exchanges.flatMap(({ reply }) => (reply?.approved === false ? reply : []));

export const wasRefused = (attempt: Attempt): boolean => refusalsOf(attempt).length > 0;

/** Whether a person's no stands against a task, one of its items, or a task of a spec that it ran. */
export const isRejected = (state: RunState, label: string): boolean => latestWithin(state, label).some(wasRefused);

/** Of `attemptsWithin`, each step's latest. */
export function latestWithin(state: RunState, label: string): Attempt[] {
  return [...allAttempts(state)].flatMap(([place, attempt]) =>
    isPartOf(label, labelOf(place)) && attempt === attemptAt(state, place) ? [attempt] : [],
  );
}

/** Whether a writer has worked in the run. */
export const hadWriter = ({ trees, format1Changes }: RunState): boolean => Boolean(trees || format1Changes);

/** A task's id and those of the tasks above it. A nested task's starts with each of those. */
export const withParents = (id: string): string[] => [...id.matchAll(/[[/]|$/g)].map(({ index }) => id.slice(0, index));

export const waitingFor = ({ wants }: Pick<Asked, "wants">): string =>
  wants === "answer" ? "waiting for an answer" : "waiting for approval";

/** The item of the task `id` that a label is part of, if that task has items. */
export function itemIn(label: string, id: string): number | undefined {
  const item = /^\[(\d+)\]/.exec(label.slice(id.length))?.[1];
  return item === undefined ? undefined : Number(item);
}
