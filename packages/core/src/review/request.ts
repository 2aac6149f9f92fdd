import type { Json } from "@wavework/sdk";
import { asText } from "../graph/render.ts";
import { digest } from "../journal/digest.ts";
import { BY_USER } from "../journal/fold-rounds.ts";
import type { ReviewRound, TaskState } from "../journal/state.ts";
import type { Flow, Unit } from "../task/flow.ts";
import { attemptsOf } from "../task/record.ts";
import type { Checklist } from "../verify/workspace-checks.ts";
import { addedId } from "./added-task.ts";
import { type Fixer, modelUnits, writerUnits } from "./pick-reviewer.ts";
import { describeWork, type Round } from "./prompts.ts";

/** What a run's reviews remember of its checks. */
export interface RunChecks {
  /** The top-level checks of nested specs, by scope, which later work must not break. */
  nested: Map<string, Checklist & { flow: Flow }>;
  /** The keys of the checks that leave the sandbox, and so wait until the changes have landed. */
  waiting: Set<string>;
}

/** Stands in a round's `by` when the final check failed, and no reviewer was called. */
export const BY_CHECK = "check";

/**
 * A follow-up to a writer's work is stored among the review's rounds, as a rejection whose one finding is the user's
 * message. It then gets a fix, the checks and a review as any rejection does, but uses up none of `limits.fixes`.
 */
export const isFollowUp = (round?: ReviewRound): boolean => round?.by === BY_USER;

export interface ReviewRequest {
  /** What the tasks came to, at the run's end. Before that, there is none. */
  result?: Json;
  /** A synthesis is still to turn that into the run's result. */
  provisional?: boolean;
  /** The result is to be reviewed too, and `revisable` says whether a fix may rewrite it. */
  always?: { revisable: boolean };
  /** A written reviewer is about to run, and will serve. */
  checksOnly?: boolean;
  checks: RunChecks;
}

/** One review, from its first check to its last round. */
export interface Review extends ReviewRequest {
  flow: Flow;
  /** Absent when no writer's work is waiting to land, so that there is only a result to fix. */
  fixer?: Fixer;
}

export interface Rejection {
  round: ReviewRound;
  fixId: string;
  fix?: TaskState;
  /** It was made before the run last failed, so it no longer counts against `limits.fixes`. */
  isFromBeforeResume: boolean;
}

/** The rounds that did not approve. Those about a result that has since been made afresh are left out. */
export function rejections({ flow, fixer, always, result }: Review): Rejection[] {
  const { reviews, tasks, reviewsBeforeResume } = flow.run.journal.state;
  return reviews
    .flatMap((round, index) => (round.approved ? [] : [{ round, isFromBeforeResume: index < reviewsBeforeResume }]))
    .map((rejection, index) => {
      const fixId = addedId(flow, "fix", index + 1);
      return { ...rejection, fixId, fix: tasks.get(fixId) };
    })
    .filter(({ round }) => fixer || !always || round.result?.original === digest(result ?? null));
}

export const lastFix = (review: Review): TaskState | undefined =>
  rejections(review).findLast(({ fix }) => fix?.status === "done")?.fix;

/** The result as a fix rewrote it, if one did. */
export const revisionOf = (review: Review): Json | undefined =>
  review.always?.revisable && !review.fixer ? lastFix(review)?.output : undefined;

export const resultUnderReview = (review: Review): Json | undefined => revisionOf(review) ?? review.result;

/** A writer that failed, or is not verified yet, has no part in the changes under review. */
const isInTree = (unit: Unit): boolean =>
  unit.status === "done" ||
  attemptsOf(unit)
    .flat()
    .some(({ isMerged, work }) => isMerged ?? !work);

export function roundOf(review: Review, findings?: string[]): Round {
  const { flow, fixer, always } = review;
  return {
    work: fixer
      ? describeWork(writerUnits(flow.run).filter(isInTree), { reports: true })
      : describeWork(modelUnits(flow.run), { reports: false }),
    words: flow.run.journal.state.usersWords,
    result: always && asText(resultUnderReview(review) ?? ""),
    findings,
  };
}
