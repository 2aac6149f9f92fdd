import { digest } from "../journal/digest.ts";
import { gist } from "../text/quote.ts";
import { runAdded } from "./added-task.ts";
import { reviserStep } from "./pick-reviewer.ts";
import { fixPrompt, revisePrompt } from "./prompts.ts";
import { BY_CHECK, type Case, type Rejection, rejections, roundOf } from "./request.ts";

/** Sends the last round's findings to a fix task, unless that has been done. Gives why they stay unmended, if they do. */
export async function mend(review: Case): Promise<string | undefined> {
  const { flow, fixer, always } = review;
  const all = rejections(review);
  const last = all.at(-1);
  if (!last || last.round !== flow.run.journal.state.reviews.at(-1)) return undefined;
  if (last.fix?.status === "done" || (await mayBeMendedByHand(review, last))) return undefined;

  const { by, findings } = last.round;
  const firstLines = findings.map((finding) => finding.split("\n", 1)[0]).join("; ");
  const unmended = `${by === BY_CHECK ? "" : "the review did not approve: "}${gist(firstLines, 1500)}`;
  // The round on which a run failed gets its fix from the resumed run's allowance.
  const counted = all.slice(
    Math.max(
      0,
      all.findLastIndex(({ pardoned }) => pardoned),
    ),
    -1,
  );
  const made = counted.filter(({ fix }) => fix).length;
  if (made >= flow.program.limits.fixes) return `${made ? `after ${made} of limits.fixes, ` : ""}${unmended}`;

  const round = roundOf(review, findings);
  const revises = always?.revisable && by !== BY_CHECK;
  const mender =
    fixer?.(fixPrompt(round)) ?? (revises ? { flow, step: reviserStep(flow, revisePrompt(round)) } : undefined);
  if (!mender) return unmended;
  const { status, reason } = await runAdded(mender.flow, last.fixId, mender.step);
  return status === "done" ? undefined : `${unmended}; the fix failed: ${reason}`;
}

/** After a failed run, checks are simply tried again, and so is a review of files that have changed. */
async function mayBeMendedByHand({ flow }: Case, { round, fix, pardoned }: Rejection): Promise<boolean> {
  return pardoned && !fix && (round.by === BY_CHECK || round.diff !== digest(await flow.run.workspace.diff()));
}
