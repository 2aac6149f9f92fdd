// A variant's trials as columns of numbers. There may be millions of trials, so they are read only once.
import type { CheckCounts } from "./findings.ts";
import type { Scores } from "./scores.ts";
import type { Trial, VariantTrials } from "./trials.ts";

/** An unknown price is infinite, so that every sum that holds one is too. */
const UNKNOWN = Number.POSITIVE_INFINITY;

export interface FirstAttempts {
  rejected: Float64Array;
  acceptedRight: Float64Array;
  costs: Float64Array;
  checks: CheckCounts;
}

/** Each array, here and in `first`, holds each case's mean over its repeats, or NaN for an unscored case. */
export interface Measures {
  spec: string;
  tier: string[] | undefined;
  scores: Scores;
  costs: Float64Array;
  totalCost: number;
  /** Only for a single tier whose every trial has its first attempt. */
  first: FirstAttempts | undefined;
}

export function measure({ spec, tier, cases }: VariantTrials): Measures {
  const column = () => new Float64Array(cases.length);
  const [scores, costs] = [column(), column()];
  const checks = { acceptedRight: 0, acceptedWrong: 0, rejected: 0 };
  let first = tier?.length === 1 ? { rejected: column(), acceptedRight: column(), costs: column(), checks } : undefined;
  let totalCost = 0;
  for (let index = 0; index < cases.length; index++) {
    const repeats = cases[index] as Trial[];
    let passes = 0;
    let cost = 0;
    for (const trial of repeats) {
      if (trial.passed) passes++;
      cost += trial.costUsd ?? UNKNOWN;
      if (!trial.first) first = undefined;
    }
    scores[index] = passes / repeats.length;
    costs[index] = cost / repeats.length;
    totalCost += cost;
    if (first) addFirstAttempts(first, index, repeats);
  }
  return { spec, tier, scores, costs, totalCost, first };
}

function addFirstAttempts(columns: FirstAttempts, index: number, repeats: Trial[]): void {
  let rejected = 0;
  let acceptedRight = 0;
  let acceptedWrong = 0;
  let cost = 0;
  for (const { first, passed } of repeats) {
    cost += first?.costUsd ?? UNKNOWN;
    if (first?.endsLadder) continue;
    if (!first?.accepted) rejected++;
    else if (passed) acceptedRight++;
    else acceptedWrong++;
  }
  columns.rejected[index] = rejected / repeats.length;
  columns.acceptedRight[index] = acceptedRight / repeats.length;
  columns.costs[index] = cost / repeats.length;
  columns.checks.rejected += rejected;
  columns.checks.acceptedRight += acceptedRight;
  columns.checks.acceptedWrong += acceptedWrong;
}
