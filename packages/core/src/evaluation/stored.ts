// Reading a stored evaluation: its scores, and what follows from them.

import { readFileSync } from "node:fs";
import { type Evaluation, filesOf, readManifest, rowsPerCase, trialAt } from "../fanout/format.ts";
import { type BatchState, readBatch } from "../fanout/state.ts";
import { jsonIn } from "../journal/lines.ts";
import { tiersInFlag } from "../spec/tiers.ts";
import { analyse } from "./statistics/analyse.ts";
import type { Findings } from "./statistics/findings.ts";
import type { Trial, VariantTrials } from "./statistics/trials.ts";

export interface StoredEvaluation {
  state: BatchState;
  findings: Findings;
}

export function readTrials(folder: string): { state: BatchState; trials: VariantTrials[] } {
  const manifest = readManifest(folder);
  const evaluation = manifest.evaluation as Evaluation;
  const trials = evaluation.variants.map(({ spec, tier }) => ({
    spec,
    tier: tier === undefined ? undefined : tiersInFlag(tier),
    cases: Array.from({ length: manifest.rows / rowsPerCase(manifest) }, (): Trial[] => []),
  }));
  const state = readBatch(folder, ({ row, score }) => {
    const at = trialAt(evaluation, row);
    if (score) trials[at.variant]?.cases[at.case]?.push(score);
  });
  return { state, trials };
}

const SHORTFALLS = {
  below_min_pass: "a variant is below --min-pass",
  worse_than_baseline: "a variant is worse than the baseline",
};

/** One that has scored every case has failed if a variant falls short. */
export function readEvaluation(folder: string): StoredEvaluation {
  const { state, trials } = readTrials(folder);
  const { margin, minPass, baseline: hasBaseline } = state.manifest.evaluation as Evaluation;
  const baseline = hasBaseline ? jsonIn<VariantTrials[]>(readFileSync(filesOf(folder).baseline)) : undefined;
  const findings = analyse(trials, { margin, minPass, baseline });
  const [shortfall] = state.status === "done" ? findings.shortfalls : [];
  if (shortfall) Object.assign(state, { status: "failed", reason: SHORTFALLS[shortfall.kind] });
  return { state, findings };
}
