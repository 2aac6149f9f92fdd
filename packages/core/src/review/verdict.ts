// One round's verdict on the run's changes, and on its result if that is reviewed too.

import type { Json } from "@wavework/sdk";
import { asText } from "../graph/render.ts";
import type { ReviewRound } from "../journal/state.ts";
import { landedFiles } from "../journal/trees.ts";
import { finalTasks } from "../task/flow.ts";
import { addedId, runAdded } from "./added-task.ts";
import type { Changes } from "./changes.ts";
import { reviewerAgain, reviewerStep, servingReviewers } from "./pick-reviewer.ts";
import { reviewPrompt } from "./prompts.ts";
import { BY_CHECK, isFollowUp, lastFix, type Review, rejections, roundOf } from "./request.ts";

type Verdict = Pick<ReviewRound, "by" | "approved" | "findings" | "askAgain">;

/** `asks` is the id of the spec's own reviewer task, if the answer is that reviewer's. */
interface Answer {
  by: string;
  asks?: string;
  output?: Json;
}

/** That of the spec's own reviewer tasks, if they saw these changes. Else one is added, or one for each that rejected. */
export async function getVerdict(
  review: Review,
  changes: Changes,
  checks: string[],
): Promise<Verdict | { failure: string }> {
  const { flow, always } = review;
  const { reviews, tasks, trees } = flow.run.journal.state;
  const last = reviews.at(-1);
  const seen = servingReviewers(flow.run, changes.version, last?.event ?? 0);
  const serving = seen.filter(({ job }) => !always || finalTasks(flow).join() === job.id);
  if (serving.length)
    return verdictFrom(
      serving.map(({ job, latest }) => ({ by: job.id, asks: job.id, output: latest?.attempt.output })),
    );

  const lastByReviewer = reviews.findLast((each) => each.by !== BY_CHECK && !isFollowUp(each));
  const isFollowedUp = reviews.some((each) => isFollowUp(each) && each.event > (lastByReviewer?.event ?? 0));
  const wasRejected = rejections(review).some(({ round }) => round === lastByReviewer);
  const round = roundOf(review, wasRejected ? lastByReviewer?.findings : undefined);
  if ((wasRejected || isFollowedUp) && review.fixer) round.fix = asText(lastFix(review)?.output ?? "");
  const prompt = reviewPrompt(round, {
    hasDiff: changes.files.length > 0,
    hasLanded: Boolean(trees && landedFiles(trees).length),
    checks,
  });
  // A follow-up is new work, which all the spec's own reviewers have still to see.
  const named = isFollowedUp ? new Set(reviews.flatMap(({ by }) => by.split(", "))) : lastByReviewer?.askAgain;
  const again = [...(named ?? [])].flatMap((id) => reviewerAgain(flow.run, id, prompt) ?? []);
  const reviewers = again.length ? again : [{ flow, step: reviewerStep(flow, prompt), id: undefined }];

  let count = reviews.flatMap(({ by }) => by.split(", ")).filter((id) => tasks.get(id)?.by === "review").length;
  const answers: Answer[] = [];
  for (const reviewer of reviewers) {
    const by = addedId(flow, "review", ++count);
    const { status, reason, output } = await runAdded(reviewer.flow, by, reviewer.step, changes.version);
    if (status !== "done") return { failure: `the review could not be made: ${reason}` };
    answers.push({ by, asks: reviewer.id, output });
  }
  return verdictFrom(answers);
}

function verdictFrom(answers: Answer[]): Verdict {
  const reviewIn = ({ output }: Answer) => output as Partial<Verdict> | null | undefined;
  const rejecting = answers.filter((answer) => reviewIn(answer)?.approved !== true);
  const findings = answers.flatMap((answer) => reviewIn(answer)?.findings ?? []);
  if (rejecting.length && !findings.length) findings.push("The reviewer withheld approval, and named no finding.");
  const askAgain = rejecting.flatMap(({ asks }) => asks ?? []);
  const by = answers.map((answer) => answer.by).join(", ");
  return { by, approved: !rejecting.length, findings, askAgain: askAgain.length ? askAgain : undefined };
}
