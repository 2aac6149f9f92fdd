// Two sets of scores, compared case by case.
import { errorFunction } from "simple-statistics";
import type { Comparison } from "./findings.ts";
import type { Scores } from "./scores.ts";

/** How often a finding may be wrong. */
export const ERROR_RATE = 0.05;

/** Over the cases that both sides scored: the sums of how far ours was ahead, and of how far it was behind. */
export interface Tally {
  cases: number;
  gains: number;
  losses: number;
}

export function tallyOf(ours: Scores, theirs: Scores): Tally {
  let cases = 0;
  let net = 0;
  let apart = 0;
  for (let index = 0; index < ours.length; index++) {
    const difference = (ours[index] as number) - (theirs[index] as number);
    if (Number.isNaN(difference)) continue;
    cases++;
    net += difference;
    apart += Math.abs(difference);
  }
  return { cases, gains: (apart + net) / 2, losses: (apart - net) / 2 };
}

/**
 * The one-sided p-value for "our rate minus theirs is above `bound`", by the score test of Tango (1998), Statistics in
 * Medicine 17:891. It takes the variance that would hold at the bound, so a few agreeing cases prove nothing.
 * Shares of passes vary no more than whole passes and fails do, so with repeats the test errs on the careful side.
 */
function pAbove({ cases, gains, losses }: Tally, bound: number, continuityCorrection: number): number {
  if (cases === 0) return 1;
  const linear = (2 * cases - gains + losses) * bound - gains - losses;
  const discriminant = linear ** 2 + 8 * cases * losses * bound * (1 - bound);
  const lossRate = (Math.sqrt(Math.max(0, discriminant)) - linear) / (4 * cases);
  const variance = cases * Math.max(0, 2 * lossRate + bound * (1 - bound));
  const excess = gains - losses - cases * bound - continuityCorrection;
  if (excess <= 0) return 1;
  return (1 - errorFunction(excess / Math.sqrt(2 * variance))) / 2;
}

/** The p-value for "ours falls short of theirs by less than `margin`". */
export const pWithin = (tally: Tally, margin: number): number => pAbove(tally, -margin, 0.5);

/**
 * Whether ours is ahead by more than `lead`, as one side of one of several two-sided `comparisons` (Bonferroni).
 * With a lead of 0 this is McNemar's test with Edwards's correction.
 */
const isAhead = (tally: Tally, lead: number, comparisons: number): boolean =>
  pAbove(tally, lead, 1) <= ERROR_RATE / 2 / comparisons;

export const isBehind = ({ cases, gains, losses }: Tally, lead: number, comparisons: number): boolean =>
  isAhead({ cases, gains: losses, losses: gains }, lead, comparisons);

export function compare(ours: Scores, theirs: Scores, comparisons: number): Comparison {
  const tally = tallyOf(ours, theirs);
  const figures = { cases: tally.cases, difference: tally.cases ? (tally.gains - tally.losses) / tally.cases : 0 };
  if (isAhead(tally, 0, comparisons)) return { verdict: "better", ...figures };
  if (isBehind(tally, 0, comparisons)) return { verdict: "worse", ...figures };
  return { verdict: "cant_tell", ...figures };
}
