export type Verdict = "better" | "worse" | "cant_tell";

export interface Rate {
  /** The sum of the cases' shares of passes. With repeats it may have a fraction. */
  passed: number;
  /** The number of scored cases. */
  total: number;
  /** Null if no case was scored. */
  rate: number | null;
  /** At 95% confidence. */
  interval: [low: number, high: number];
}

export interface Comparison {
  verdict: Verdict;
  /** How many cases both sides scored. */
  cases: number;
  /** Our pass rate minus theirs, on those cases. */
  difference: number;
}

/** Something that could be recommended: a variant, or a ladder that was worked out from first attempts. */
export interface Choice extends Rate {
  spec: string;
  tier: string[] | undefined;
  /** The mean cost of running one case once. Null if a price is unknown, or no case was scored. */
  costPerCaseUsd: number | null;
}

/** What the spec's own checks made of a tier's first attempts, over all repeats. */
export interface CheckCounts {
  acceptedRight: number;
  acceptedWrong: number;
  /** These were never scored, so some may have been right. */
  rejected: number;
}

export interface VariantFindings extends Choice {
  /** Of all its scored trials. Null if a price is unknown. */
  costUsd: number | null;
  unscored: number;
  /** The indexes of the cases that passed in some repeats and failed in others. */
  flaky: number[];
  /** The first variant has none. */
  againstFirst: Comparison | undefined;
  againstBaseline: Comparison | undefined;
  /** The indexes of the cases on which it did worse than in the baseline. */
  belowBaseline: number[];
  checks: CheckCounts | undefined;
}

/** A choice that looks good enough but is not proven, and about how many cases in all would prove it. */
export interface Unproven {
  choice: Choice;
  cases: number;
}

/** Each `choice` is the very object that is among the findings' variants or ladders. */
export type Advice =
  | { kind: "recommended"; choice: Choice /** These are all cheaper. */; unproven: Unproven[] }
  | { kind: "cant_tell"; unproven: Unproven[] }
  | { kind: "unknown_price" | "unscored"; choice: Choice }
  | { kind: "one_tier" | "none_passed" };

/** A reason to exit with 1. */
export interface Shortfall {
  kind: "below_min_pass" | "worse_than_baseline";
  variant: VariantFindings;
}

/** A case is in the first of these groups that fits it. */
export const CASE_GROUPS = [
  "belowBaseline",
  "belowFirst",
  "aboveFirst",
  "flaky",
  "failed",
  "unscored",
  "passed",
] as const;
export type CaseGroup = (typeof CASE_GROUPS)[number];

export interface Findings {
  cases: number;
  margin: number;
  minPass: number | undefined;
  variants: VariantFindings[];
  /** Those that were worked out and not run, cheapest first. */
  ladders: Choice[];
  advice: Advice;
  shortfalls: Shortfall[];
  /** The indexes of each group's cases. */
  groups: Record<CaseGroup, number[]>;
}
