// A later attempt goes on with the conversation of the one before, so it keeps what it read and was told.

import type { EarlierPart } from "../agent/converse.ts";
import { asksOf, lastTurnOf, stepAt, turnsIn } from "../journal/attempts.ts";
import type { Attempt } from "../journal/state.ts";
import type { StepToDo } from "./assignment.ts";
import { currentAttempts } from "./record.ts";
import { noteFor } from "./retry-note.ts";
import { tierAfter } from "./rung.ts";

/** A step's present attempts: the first, and those that followed it. */
export const attemptsAt = ({ unit, place }: StepToDo): Attempt[] =>
  currentAttempts(stepAt(unit.job.flow.run.journal.state, place)?.attempts ?? []);

/** Whether the step's last attempt had one conversation, which ended in a whole answer on the next attempt's tier. */
export function mayGoOn(toDo: StepToDo): boolean {
  const attempts = attemptsAt(toDo);
  const last = attempts.at(-1);
  if (!last || last.format1 || asksOf(last).length > 1) return false;
  const { reply, tier } = lastTurnOf(last) ?? {};
  if (!reply || tier !== tierAfter(toDo.step, attempts)) return false;
  return !reply.stop && !reply.paused && !reply.calls?.length && reply.text.trim() !== "";
}

interface SoFar {
  /** What ended the brief that the conversation opened with. */
  openingNote?: string;
  startedAt: number;
  parts: EarlierPart[];
}

/** Absent unless the attempt before asked the same question, which `key` stands for. */
export function conversationSoFar(toDo: StepToDo, key: string): SoFar | undefined {
  const attempts = attemptsAt(toDo);
  const first = attempts.findLastIndex(
    ({ goesOn }, index) => !goesOn || !attempts[index - 1]?.turns.some(({ ask }) => ask === key),
  );
  const parts = attempts.slice(first, -1).map((attempt, index) => {
    const part = partOf.get(attempt)?.get(key) ?? {
      turns: turnsIn(attempt, key),
      feedback: noteFor(toDo, attempts, first + index + 1, { goesOn: true }) ?? "",
    };
    partOf.set(attempt, (partOf.get(attempt) ?? new Map()).set(key, part));
    return part;
  });
  if (!parts.length) return undefined;
  const { startedAt } = attempts[first] as Attempt;
  return { openingNote: noteFor(toDo, attempts, first), startedAt, parts };
}

/** An attempt's part never changes once the next has begun, and every later round sends it again. */
const partOf = new WeakMap<Attempt, Map<string, EarlierPart>>();

/** What the step's latest attempt is told besides its brief, if its conversation begins afresh. */
export function openingNoteOf(toDo: StepToDo): string | undefined {
  const attempts = attemptsAt(toDo);
  return noteFor(toDo, attempts, attempts.length - 1);
}
