// What ladders would have done, worked out from the first attempts of tiers that were run alone.
import type { FirstAttempts, Measures } from "./measure.ts";
import { rateOf } from "./rate.ts";
import type { Scored } from "./recommend.ts";
import { meanCostOf } from "./scores.ts";

const MOST_RUNGS = 3;
/** For each spec. Five tiers make this many. */
const MOST_LADDERS = 20;

interface Rung extends FirstAttempts {
  name: string;
  meanCost: number;
}

/** A tier can be a rung if its first attempts and their price are known. */
function rungsOf(variants: Measures[]): Rung[] {
  return variants.flatMap(({ tier = [], first }) => {
    const meanCost = first ? meanCostOf(first.costs) : null;
    return first && meanCost !== null ? [{ ...first, name: tier.join(), meanCost }] : [];
  });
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
function climb(spec: string, rungs: Rung[]): Scored {
  const size = (rungs[0] as Rung).costs.length;
  const scores = new Float64Array(size);
  const spent = new Float64Array(size);
  for (const { rejected, acceptedRight, costs } of rungs.toReversed()) {
    for (let index = 0; index < size; index++) {
      const goesUp = rejected[index] as number;
      scores[index] = (acceptedRight[index] as number) + goesUp * (scores[index] as number);
      spent[index] = (costs[index] as number) + goesUp * (spent[index] as number);
    }
  }
  const tier = rungs.map(({ name }) => name);
  return { scores, choice: { spec, tier, ...rateOf(scores), costPerCaseUsd: meanCostOf(spent) } };
}

/** The ladders of each spec's tiers, without those that were really run. */
export function laddersOf(variants: Measures[]): Scored[] {
  return [...new Set(variants.map(({ spec }) => spec))].flatMap((spec) => {
    const ofSpec = variants.filter((variant) => variant.spec === spec);
    const wereRun = new Set(ofSpec.map(({ tier }) => tier?.join()));
    return climbsOf(rungsOf(ofSpec))
      .filter((ladder) => !wereRun.has(ladder.map(({ name }) => name).join()))
      .map((ladder) => climb(spec, ladder))
      .filter(({ choice }) => choice.total > 0);
  });
}
