import { casesBelow, groupCases } from "./case-groups.ts";
import type { Findings, Shortfall, VariantFindings } from "./findings.ts";
import { laddersOf } from "./ladders.ts";
import { type Measures, measure } from "./measure.ts";
import { compare } from "./paired.ts";
import { rateOf } from "./rate.ts";
import { cheapestFirst, recommend, type Scored } from "./recommend.ts";
import { isFlaky, meanCostOf, type Scores } from "./scores.ts";
import type { AnalysisOptions, VariantTrials } from "./trials.ts";

const DEFAULT_MARGIN = 0.02;

/** Every variant must have the same cases, in the same order. */
export function analyse(variants: VariantTrials[], options: AnalysisOptions = {}): Findings {
  const { margin = DEFAULT_MARGIN, minPass, baseline = [] } = options;
  const measured = variants.map(measure);
  const scores = measured.map((variant) => variant.scores);
  const baselines = variants.map((variant) => baselineScores(variant, baseline));
  const scored = measured.map((variant, index): Scored<VariantFindings> => {
    const own = variant.scores;
    const earlier = baselines[index];
    const choice = {
      ...describe(variant),
      againstFirst: index > 0 ? compare(own, scores[0] as Scores, variants.length - 1) : undefined,
      againstBaseline: earlier && compare(own, earlier, variants.length),
      belowBaseline: casesBelow(own, earlier),
    };
    return { choice, scores: own };
  });
  const ladders = laddersOf(measured);
  return {
    cases: variants[0]?.cases.length ?? 0,
    margin,
    minPass,
    variants: scored.map(({ choice }) => choice),
    ladders: ladders.map(({ choice }) => choice).sort(cheapestFirst),
    advice: recommend(scored, ladders, margin),
    shortfalls: scored.flatMap(({ choice }) => shortfallsOf(choice, minPass)),
    groups: groupCases(scores, baselines),
  };
}

/** Those of the baseline's variant with the same spec and tier, else with the same tier, else of its first. */
function baselineScores({ spec, tier }: VariantTrials, baseline: VariantTrials[]): Scores | undefined {
  const sameTier = baseline.filter((earlier) => earlier.tier?.join() === tier?.join());
  const match = sameTier.find((earlier) => earlier.spec === spec) ?? sameTier[0] ?? baseline[0];
  return match && measure(match).scores;
}

function describe(measures: Measures): Omit<VariantFindings, "againstFirst" | "againstBaseline" | "belowBaseline"> {
  const { spec, tier, scores, costs, totalCost, first } = measures;
  const rate = rateOf(scores);
  const flaky: number[] = [];
  for (let index = 0; index < scores.length; index++) if (isFlaky(scores[index] as number)) flaky.push(index);
  return {
    spec,
    tier,
    ...rate,
    costUsd: Number.isFinite(totalCost) ? totalCost : null,
    costPerCaseUsd: meanCostOf(costs),
    unscored: scores.length - rate.total,
    flaky,
    checks: first?.checks,
  };
}

function shortfallsOf(variant: VariantFindings, minPass = 0): Shortfall[] {
  const shortfalls: Shortfall[] = [];
  // 99.9 / 100 is a hair above 999 / 1000.
  if (variant.rate !== null && variant.rate < minPass - 1e-12) shortfalls.push({ kind: "below_min_pass", variant });
  if (variant.againstBaseline?.verdict === "worse") shortfalls.push({ kind: "worse_than_baseline", variant });
  return shortfalls;
}
