// A stored evaluation as `--json` prints it, and as its report.

import { type FindingsResult, resultOf } from "../../evaluation/statistics/result.ts";
import { readEvaluation, type StoredEvaluation } from "../../evaluation/stored.ts";
import { type Evaluation, trialAt } from "../../fanout/format.ts";
import { type RowOutcome, readOutcomes } from "../../fanout/results.ts";
import { asText } from "../../graph/render.ts";
import { type BatchResult, batchResult, SCRIPTED } from "../batch.ts";
import type { Answer, ShownCase } from "./cases.ts";

export interface EvaluationResult extends BatchResult, FindingsResult {
  /** The same id as `batch`. */
  eval: string;
}

export const evaluationResult = ({ state, findings }: StoredEvaluation): EvaluationResult => ({
  eval: state.manifest.batch,
  ...resultOf(findings),
  ...batchResult(state),
});

export async function evaluationReport(folder: string): Promise<string> {
  const { state, findings } = readEvaluation(folder);
  const { evaluationPage } = await import("./page.ts");
  const { name, batch: id, status, reason, scripted, notices, usage } = batchResult(state);
  const caveat = [reason, ...notices, scripted && SCRIPTED].filter(Boolean).join(" · ");
  const facts = { name, id, status, spentUsd: usage.cost_usd, caveat };
  return evaluationPage(findings, facts, (indexes) => casesAt(folder, indexes));
}

function casesAt(folder: string, indexes: number[]): ShownCase[] {
  const { state, outcomes } = readOutcomes(folder);
  const evaluation = state.manifest.evaluation as Evaluation;
  const cases = new Map(
    indexes.map((index): [number, ShownCase] => [index, { number: index + 1, values: {}, answers: [] }]),
  );
  for (const [{ columns }, outcome, row] of outcomes((row) => cases.has(trialAt(evaluation, row).case))) {
    const { case: index, variant, repeat } = trialAt(evaluation, row);
    const shown = cases.get(index) as ShownCase;
    shown.values = Object.fromEntries(Object.entries(columns).map(([name, value]) => [name, asText(value)]));
    if (outcome.status !== "pending") shown.answers.push({ variant, repeat, row: row + 1, ...answerIn(outcome) });
  }
  return [...cases.values()];
}

function answerIn({ score, output, reason }: RowOutcome): Omit<Answer, "variant" | "repeat" | "row"> {
  const scored = score?.passed ? "passed" : "failed";
  return {
    status: score ? scored : "unscored",
    output: output === null ? "" : asText(output),
    reason: reason ?? undefined,
    costUsd: score?.costUsd,
  };
}
