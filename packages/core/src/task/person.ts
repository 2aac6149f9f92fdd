import type { StepRef } from "@wavework/sdk";
import { type Control, Halted } from "../control/control.ts";
import { labelOf } from "../journal/attempts.ts";
import type { Journal } from "../journal/journal.ts";
import type { Attempt } from "../journal/state.ts";

/** Puts a question to whoever is at hand, and resolves to their answer. */
export type Approve = (task: string, question: string) => Promise<boolean>;

/** Whoever answers a run's questions. */
export interface Person {
  /** Once a question has found nobody to answer it: why the run will stop when it has done what it can. */
  readonly awaited?: string;
  /**
   * The answer to the last of the questions that an attempt has asked so far: from the journal, or from whoever is at
   * hand. With neither, it throws `Halted`.
   */
  answer(place: StepRef, attempt: Attempt, asked: string[]): Promise<boolean>;
}

export function createPerson(journal: Journal, control: Control, approve?: Approve): Person {
  const person = {
    awaited: undefined as string | undefined,
    async answer(place: StepRef, attempt: Attempt, asked: string[]): Promise<boolean> {
      const question = asked.at(-1) as string;
      const stored = storedAnswer(attempt, asked);
      if (stored !== undefined) return stored;

      const isOpen = attempt.approval?.question === question && attempt.approval.approved === undefined;
      if (!isOpen) journal.emit({ type: "approval_asked", ...place, question });
      if (!approve) {
        person.awaited ??= `${labelOf(place)} is waiting for approval`;
        throw new Halted("stopped", "waiting for approval");
      }
      journal.flush();
      const approved = (await control.unlessHalted(approve(labelOf(place), question))) === true;
      journal.emit({ type: "approval_answered", ...place, approved });
      return approved;
    },
  };
  return person;
}

/** One answer serves one question: the third time that the same words are asked takes the third answer to them. */
function storedAnswer({ answers = [], format1 }: Attempt, asked: string[]): boolean | undefined {
  const question = asked.at(-1);
  const timesAsked = asked.filter((each) => each === question).length;
  const answer = answers.filter((each) => each.question === question)[timesAsked - 1];
  // Format 1 worded some questions otherwise, so there an answer belongs to its place in the order of asking.
  return (answer ?? (format1 ? answers[asked.length - 1] : undefined))?.approved;
}
