import type { Json } from "@wavework/sdk";
import { digest } from "../journal/digest.ts";
import { tellOnce } from "../journal/notice.ts";
import type { RunState } from "../journal/state.ts";
import type { Flow } from "../task/flow.ts";
import { askAgain } from "./ask-again.ts";
import { changesToReview } from "./changes.ts";
import { finalCheck } from "./final-check.ts";
import { runFix } from "./fix.ts";
import { fixerFor } from "./pick-reviewer.ts";
import { BY_CHECK, isFollowUp, type Review, type ReviewRequest, resultUnderReview, revisionOf } from "./request.ts";
import { getVerdict } from "./verdict.ts";

/**
 * Checks, reviews and fixes until the work is approved or the fixes are spent, and returns why it is not approved.
 * Each pass starts from the journal's last round, so a resumed run goes on where it was.
 */
export async function reviewWork(flow: Flow, request: ReviewRequest): Promise<{ failure?: string; revised?: Json }> {
  const { journal } = flow.run;
  const review: Review = { ...request, flow, fixer: mayFix(journal.state) ? fixerFor(flow.run) : undefined };
  for (;;) {
    const failure = await runFix(review);
    if (failure) return { failure };

    const { failures, passed, isBroken } = await finalCheck(
      flow,
      review.provisional ? undefined : resultUnderReview(review),
      review.checks,
    );
    if (isBroken) return { failure: failures.join("; ") };
    if (!failures.length && review.checksOnly) return {};
    const changes = await changesToReview(flow);
    const result = review.always && {
      original: digest(review.result ?? null),
      reviewed: digest(resultUnderReview(review) ?? null),
    };
    const last = journal.state.reviews.at(-1);
    const resultStands = !result || (last?.approved && last.result?.reviewed === result.reviewed);
    if (failures.length || changes.needReview || !resultStands) {
      const verdict = failures.length
        ? { by: BY_CHECK, approved: false, findings: failures }
        : await getVerdict(review, changes, passed);
      if ("failure" in verdict) return verdict;
      journal.emit({ type: "reviewed", diff: changes.version, result, files: changes.files, ...verdict });
      if (!verdict.approved) continue;
    } else if (
      last?.approved === false &&
      !isFollowUp(last) &&
      !changes.files.length &&
      !journal.state.trees?.settled
    ) {
      tellOnce(journal, "the fix has left none of the run's changes, so nothing lands");
    }

    const asked = await askAgain(review);
    if (!asked.isFollowedUp) return asked.failure ? { failure: asked.failure } : { revised: revisionOf(review) };
  }
}

/** Work that has landed is fixed only for a follow-up, and no writer comes after the tasks under `then`. */
function mayFix({ trees, reviews, tasks }: RunState): boolean {
  if (isFollowUp(reviews.at(-1))) return true;
  const isThenAlone = trees?.merges.length && trees.merges.every(({ task }) => tasks.get(task)?.afterwards);
  return !trees?.settled && !isThenAlone;
}
