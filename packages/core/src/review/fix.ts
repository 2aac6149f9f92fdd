import { gist, limitReached } from "../text/quote.ts";
import { runAdded } from "./added-task.ts";
import { changesToReview } from "./changes.ts";
import { reviserStep } from "./pick-reviewer.ts";
import { fixPrompt, followUpPrompt, revisePrompt } from "./prompts.ts";
import { BY_CHECK, isFollowUp, type Rejection, type Review, rejections, roundOf } from "./request.ts";

/** Sends the last round's findings to a fix task, unless that has been done. Returns why they stay unfixed, if they do. */
export async function runFix(review: Review): Promise<string | undefined> {
  const { flow, fixer, always } = review;
  const all = rejections(review);
  const last = all.at(-1);
  if (!last || last.round !== flow.run.journal.state.reviews.at(-1)) return undefined;
  if (last.fix?.status === "done") return undefined;
  if (isFollowUp(last.round)) return followUp(review, last);
  if (await mayBeFixedByHand(review, last)) return undefined;

  const { by, findings } = last.round;
  // Changes that a resume could not carry over come first, and the final check is about to name them.
  const { unresolved } = flow.run.journal.state.trees ?? {};
  if (unresolved && !findings.includes(unresolved)) return undefined;
  const firstLines = findings.map((finding) => finding.split("\n", 1)[0]).join("; ");
  const unfixed = `${by === BY_CHECK ? "" : "the review did not approve: "}${gist(firstLines, 1500)}`;
  const made = fixesThatCount(all, flow.run.journal.state.sentBackAt);
  if (made >= flow.program.limits.fixes)
    return made ? `${unfixed} (${limitReached(`${made} ${made === 1 ? "fix" : "fixes"}`, "limits.fixes")})` : unfixed;

  const round = roundOf(review, findings);
  const revises = always?.revisable && by !== BY_CHECK;
  const fix =
    fixer?.(fixPrompt(round)) ?? (revises ? { flow, step: reviserStep(flow, revisePrompt(round)) } : undefined);
  if (!fix) return unfixed;
  const { status, reason } = await runAdded(fix.flow, last.fixId, fix.step);
  return status === "done" ? undefined : `${unfixed}; ${last.fixId}, which was to fix that, failed: ${reason}`;
}

async function followUp(review: Review, { fixId }: Rejection): Promise<string | undefined> {
  const fix = review.fixer?.(followUpPrompt(roundOf(review)));
  if (!fix) return "the follow-up found no writer to go to";
  const { status, reason } = await runAdded(fix.flow, fixId, fix.step);
  return status === "done" ? undefined : `the follow-up failed: ${reason}`;
}

/**
 * Work that was sent back has a new allowance. So has a resumed run, which also pays for fixing the round on which it
 * had failed.
 */
function fixesThatCount(all: Rejection[], sentBackAt: number): number {
  const lastBeforeResume = all.findLastIndex(({ isFromBeforeResume }) => isFromBeforeResume);
  return all.slice(Math.max(0, lastBeforeResume), -1).filter(({ fix, round }) => fix && round.event > sentBackAt)
    .length;
}

/** After a failed run, checks are simply tried again, and so is a review of files that have changed. */
async function mayBeFixedByHand({ flow }: Review, { round, fix, isFromBeforeResume }: Rejection): Promise<boolean> {
  return isFromBeforeResume && !fix && (round.by === BY_CHECK || round.diff !== (await changesToReview(flow)).version);
}
