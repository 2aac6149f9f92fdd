// What ladders would have done, worked out from the first attempts of tiers that were run alone.
import type { CheckCounts } from "./findings.ts";
import { rateOf } from "./rate.ts";
import type { Scored } from "./recommend.ts";
import { meansOf, sumOf } from "./scores.ts";
import type { VariantTrials } from "./trials.ts";

const MOST_RUNGS = 3;
/** For each spec. Five tiers make this many. */
const MOST_LADDERS = 20;

/** A tier's first attempts. The arrays hold each case's mean over its repeats. */
interface Rung {
  name: string;
  rejected: Float64Array;
  acceptedRight: Float64Array;
  costs: Float64Array;
  meanCost: number;
}

const hasFirstAttempts = ({ tier, cases }: VariantTrials): boolean =>
  tier?.length === 1 &&
  cases.some((repeats) => repeats.length > 0) &&
  cases.every((repeats) => repeats.every(({ first }) => first));

export function checkCountsOf(variant: VariantTrials): CheckCounts | undefined {
  if (!hasFirstAttempts(variant)) return undefined;
  const counts = { acceptedRight: 0, acceptedWrong: 0, rejected: 0 };
  for (const repeats of variant.cases) {
    for (const { first, passed } of repeats) {
      if (!first?.accepted) counts.rejected++;
      else if (passed) counts.acceptedRight++;
      else counts.acceptedWrong++;
    }
  }
  return counts;
}

/** `meanCost` is infinite if a price is unknown. */
function rungOf({ tier = [], cases }: VariantTrials): Rung {
  const costs = meansOf(cases, ({ first }) => first?.costUsd ?? Number.POSITIVE_INFINITY);
  const { sum, count } = sumOf(costs);
  return {
    name: tier.join(),
    rejected: meansOf(cases, ({ first }) => Number(!first?.accepted)),
    acceptedRight: meansOf(cases, ({ first, passed }) => Number(passed && first?.accepted)),
    costs,
    meanCost: sum / count,
  };
}

/** Ways to climb from cheaper to dearer: the shortest first, and among those, the ones that end highest. */
function climbsOf(rungs: Rung[]): Rung[][] {
  const cheapestFirst = rungs.toSorted((a, b) => a.meanCost - b.meanCost);
  const climbs: Rung[][] = [];
  let longest = cheapestFirst.toReversed().map((rung) => [rung]);
  for (let length = 2; length <= MOST_RUNGS; length++) {
    longest = longest.flatMap((upper) =>
      cheapestFirst.filter((rung) => rung.meanCost < (upper[0] as Rung).meanCost).map((rung) => [rung, ...upper]),
    );
    climbs.push(...longest);
  }
  return climbs.slice(0, MOST_LADDERS);
}

/** Each rung gets one attempt, at the cases that all below it had rejected. A case that any rung left unscored is unscored. */
function climb(spec: string, rungs: Rung[], size: number): Scored {
  const scores = new Float64Array(size);
  const spent = new Float64Array(size);
  for (const { rejected, acceptedRight, costs } of rungs.toReversed()) {
    for (let index = 0; index < size; index++) {
      const goesUp = rejected[index] as number;
      scores[index] = (acceptedRight[index] as number) + goesUp * (scores[index] as number);
      spent[index] = (costs[index] as number) + goesUp * (spent[index] as number);
    }
  }
  const { sum, count } = sumOf(spent);
  const tier = rungs.map(({ name }) => name);
  return { scores, choice: { spec, tier, ...rateOf(scores), costPerCaseUsd: count ? sum / count : null } };
}

/** The ladders of each spec's tiers, without those that were really run. */
export function laddersOf(variants: VariantTrials[]): Scored[] {
  return [...new Set(variants.map(({ spec }) => spec))].flatMap((spec) => {
    const ofSpec = variants.filter((variant) => variant.spec === spec);
    const rungs = ofSpec.filter(hasFirstAttempts).map(rungOf);
    const wereRun = new Set(ofSpec.map(({ tier }) => tier?.join()));
    return climbsOf(rungs.filter(({ meanCost }) => Number.isFinite(meanCost)))
      .filter((ladder) => !wereRun.has(ladder.map(({ name }) => name).join()))
      .map((ladder) => climb(spec, ladder, ofSpec[0]?.cases.length ?? 0))
      .filter(({ choice }) => choice.total > 0);
  });
}
