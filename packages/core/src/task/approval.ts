import type { StepRef } from "@wavework/sdk";
import { Halted } from "../control/control.ts";
import { labelOf } from "../journal/attempts.ts";
import type { Attempt } from "../journal/state.ts";
import type { Run } from "./flow.ts";

/** A person's answer: from the journal, or from whoever is at hand. With neither, the task is halted. */
export async function askPerson(
  run: Run,
  place: StepRef,
  attempt: Attempt,
  { text, position }: { text: string; position: number },
): Promise<{ approved: boolean }> {
  const question = run.redactor.redact(text);
  // Format 1 worded some questions otherwise, so there an answer belongs to its place in the order of asking.
  const answered =
    attempt.answers?.get(question) ?? (attempt.format1 ? [...(attempt.answers?.values() ?? [])][position] : undefined);
  if (answered !== undefined) return { approved: answered };

  if (attempt.approval?.question !== question) run.journal.emit({ type: "approval_asked", ...place, question });
  if (!run.approve) {
    run.waiting ??= `${labelOf(place)} is waiting for approval`;
    throw new Halted("stopped", "waiting for approval");
  }
  run.journal.flush();
  const approved = (await run.control.unlessHalted(run.approve(labelOf(place), question))) === true;
  run.journal.emit({ type: "approval_answered", ...place, approved });
  return { approved };
}
