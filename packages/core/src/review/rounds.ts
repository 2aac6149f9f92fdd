import type { FileChange, Json } from "@wavework/sdk";
import { asText } from "../graph/render.ts";
import { digest } from "../journal/digest.ts";
import type { ReviewRound } from "../journal/state.ts";
import { type Flow, finalTasks, scopeOf } from "../task/flow.ts";
import { type Checklist, checkWorkspace } from "../verify/workspace-checks.ts";
import { addedId, runAdded } from "./added-task.ts";
import { runFix } from "./fix.ts";
import { fixerFor, reviewerStep, servingReviewers, writerUnits } from "./pick-reviewer.ts";
import { reviewPrompt } from "./prompts.ts";
import {
  lastFix,
  type Review,
  type ReviewRequest,
  rejections,
  resultUnderReview,
  revisionOf,
  roundOf,
} from "./request.ts";
import { BY_CHECK, unreviewedChanges } from "./unreviewed.ts";

type Verdict = Pick<ReviewRound, "by" | "approved" | "findings">;

/**
 * Checks, reviews and fixes until the work is approved or the fixes are spent, and returns why it is not approved.
 * Each pass starts from the journal's last round, so a resumed run goes on where it was.
 */
export async function reviewWork(flow: Flow, request: ReviewRequest): Promise<{ failure?: string; revised?: Json }> {
  const { run } = flow;
  const review: Review = { ...request, flow, fixer: fixerFor(run) };
  for (;;) {
    const failure = await runFix(review);
    if (failure) return { failure };

    const { failures, passed } = await checkWorkspace(flow, checklists(review));
    if (!failures.length && review.checksOnly) return {};
    const unreviewed = await unreviewedChanges(flow);
    const result = review.always && {
      original: digest(review.result ?? null),
      reviewed: digest(resultUnderReview(review) ?? null),
    };
    const last = run.journal.state.reviews.at(-1);
    const resultStands = !result || (last?.approved && last.result?.reviewed === result.reviewed);
    if (!failures.length && !unreviewed && resultStands) return { revised: revisionOf(review) };

    const changes = unreviewed ?? (await run.workspace.diff());
    const verdict = failures.length
      ? { by: BY_CHECK, approved: false, findings: failures }
      : await judge(review, changes, passed);
    if ("failure" in verdict) return verdict;
    run.journal.emit({
      type: "reviewed",
      diff: digest(changes),
      result,
      files: changes.map(({ path }) => path),
      ...verdict,
    });
    if (verdict.approved) return { revised: revisionOf(review) };
  }
}

/** The spec's own checks and, once a fix or a person has touched the writers' files, all that those had passed. */
function checklists(review: Review): Checklist[] {
  const { flow, fixer, provisional, nestedChecks } = review;
  const { program, run } = flow;
  const own = {
    program,
    checks: program.checks,
    scope: scopeOf(flow),
    output: provisional ? undefined : resultUnderReview(review),
  };
  if (!fixer || !(lastFix(review) || run.journal.state.editedAt)) return [own];
  const writers = writerUnits(run).filter(({ status }) => status === "done");
  const theirs = writers.map(({ job, scope, latest }) => ({
    program: job.flow.program,
    checks: job.task.checks,
    scope,
    output: latest?.attempt.output,
  }));
  return [own, ...theirs, ...nestedChecks];
}

/** The verdict of the written reviewers that saw these changes, or else of one that is added for them. */
async function judge(review: Review, changes: FileChange[], checks: string[]): Promise<Verdict | { failure: string }> {
  const { flow, always } = review;
  const { reviews, tasks } = flow.run.journal.state;
  const last = reviews.at(-1);
  const seen = servingReviewers(flow.run, digest(changes), last?.event ?? 0);
  const serving = seen.filter(({ job }) => !always || finalTasks(flow).join() === job.id);
  if (serving.length) {
    const outputs = serving.map(({ latest }) => latest?.attempt.output);
    return verdictFrom(serving.map(({ job }) => job.id).join(", "), outputs);
  }

  const round = roundOf(review, rejections(review).at(-1)?.round === last ? last?.findings : undefined);
  if (round.findings && review.fixer) round.fix = asText(lastFix(review)?.output ?? "");
  const id = addedId(flow, "review", reviews.filter(({ by }) => tasks.get(by)?.by === "review").length + 1);
  const step = reviewerStep(flow, reviewPrompt(round, { hasDiff: changes.length > 0, checks }));
  const { status, reason, output } = await runAdded(flow, id, step, digest(changes));
  return status === "done" ? verdictFrom(id, [output]) : { failure: `the review could not be made: ${reason}` };
}

function verdictFrom(by: string, outputs: (Json | undefined)[]): Verdict {
  const reviews = outputs as (Partial<Verdict> | null)[];
  const approved = reviews.every((each) => each?.approved === true);
  const findings = reviews.flatMap((each) => each?.findings ?? []);
  if (!approved && !findings.length) findings.push("The reviewer withheld approval, and named no finding.");
  return { by, approved, findings };
}
