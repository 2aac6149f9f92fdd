import type { Score } from "../../fanout/format.ts";

/** One run of one case by one variant. */
export type Trial = Score;

export interface VariantTrials {
  spec: string;
  /** Undefined for the spec's own tiers. Several names are a ladder that was really run. */
  tier: string[] | undefined;
  /** `cases[i]` holds the scored repeats of case `i`, and is empty if the case is unscored. */
  cases: Trial[][];
}

export interface AnalysisOptions {
  /** How far a recommended choice may fall short of any tier's pass rate, as a share. The default is 0.02. */
  margin?: number | undefined;
  minPass?: number | undefined;
  /** An earlier evaluation's variants, with their cases in the same order as ours. */
  baseline?: VariantTrials[] | undefined;
}
