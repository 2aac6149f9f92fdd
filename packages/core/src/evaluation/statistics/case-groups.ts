import { CASE_GROUPS, type CaseGroup } from "./findings.ts";
import { isFlaky, type Scores } from "./scores.ts";

const at = (scores: Scores | undefined, index: number): number => scores?.[index] ?? Number.NaN;

const isBelow = (scores: Scores, other: Scores | undefined, index: number) => at(scores, index) < at(other, index);

export const casesBelow = (scores: Scores, baseline: Scores | undefined): number[] =>
  baseline ? [...scores.keys()].filter((index) => isBelow(scores, baseline, index)) : [];

/** `baselines[v]` holds the scores that variant `v` is held to. Any comparison with an unscored case is false. */
export function groupCases(variants: Scores[], baselines: (Scores | undefined)[]): Record<CaseGroup, number[]> {
  const [first = new Float64Array()] = variants;

  function groupOf(index: number): CaseGroup {
    if (variants.every((scores) => at(scores, index) === 1)) return "passed";
    if (variants.some((scores, variant) => isBelow(scores, baselines[variant], index))) return "belowBaseline";
    if (variants.some((scores) => isBelow(scores, first, index))) return "belowFirst";
    if (variants.some((scores) => at(scores, index) > at(first, index))) return "aboveFirst";
    if (variants.some((scores) => isFlaky(at(scores, index)))) return "flaky";
    return variants.every((scores) => at(scores, index) === 0) ? "failed" : "unscored";
  }

  const groups = Object.fromEntries(CASE_GROUPS.map((name) => [name, [] as number[]])) as Record<CaseGroup, number[]>;
  for (let index = 0; index < first.length; index++) groups[groupOf(index)].push(index);
  return groups;
}
