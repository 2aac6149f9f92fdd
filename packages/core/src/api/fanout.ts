// Batches for programs. Their code is loaded on first use, so that a program that only runs specs starts no slower.

import type { Json } from "@wavework/sdk";
import { findStored } from "../journal/store.ts";
import type { BatchResult } from "../views/batch.ts";
import type { EvaluationResult } from "../views/evaluation/stored.ts";
import { checkBatchArguments, checkEvaluateArguments } from "./check-arguments.ts";
import { load } from "./load.ts";
import type { EvaluateOptions, FanoutOptions, ResultsOptions, ResumeBatchOptions, SpecObject } from "./options.ts";

const batchCode = () => Promise.all([import("./batch.ts"), import("../views/batch.ts")]);

/**
 * Runs a spec once for each row of a file, in this process. Returns what `wavework fanout --wait --json` prints.
 * @throws Refusal for a bad spec, row or set-up, before anything is spent.
 */
export async function fanout(spec: string | SpecObject, options: FanoutOptions): Promise<BatchResult> {
  checkBatchArguments("fanout", spec, options);
  const [{ startBatch }, { batchResult }] = await batchCode();
  const { state } = await startBatch(await load(spec, options), { ...options, wait: true });
  if (!state) throw new Error("A batch that was waited for has no state");
  return batchResult(state);
}

/**
 * Scores specs and tiers on a file of cases. Returns what `wavework eval --json` prints.
 * @throws Refusal for a bad spec, case or set-up, before anything is spent.
 */
export async function evaluate(specs: string | string[], options: EvaluateOptions): Promise<EvaluationResult> {
  checkEvaluateArguments(specs, options);
  const { folder } = await (await import("./evaluation.ts")).startEvaluation([specs].flat(), options);
  return resultOfEvaluation(folder);
}

async function resultOfEvaluation(folder: string): Promise<EvaluationResult> {
  const [{ readEvaluation }, { evaluationResult }] = await Promise.all([
    import("../evaluation/stored.ts"),
    import("../views/evaluation/stored.ts"),
  ]);
  return evaluationResult(readEvaluation(folder));
}

/** Runs the failed and unfinished rows of a batch, by default the latest. For an evaluation it returns what `evaluate` does. */
export async function resumeBatch(
  id?: string,
  options: ResumeBatchOptions = {},
): Promise<BatchResult | EvaluationResult> {
  checkBatchArguments("resumeBatch", id, options);
  const [batch, { batchResult }] = await batchCode();
  const state = await batch.resumeBatch(id, options);
  if (!state.manifest.evaluation) return batchResult(state);
  return resultOfEvaluation(findStored(options.workspace ?? ".", "batches", state.manifest.batch).folder);
}

/** The rows of a batch, by default the latest, as `wavework results` prints them. */
export async function results(id?: string, options: ResultsOptions = {}): Promise<Record<string, Json>[]> {
  checkBatchArguments("results", id, options);
  const [{ currentBatch }, { readResults, recordOf }] = await Promise.all([
    import("./batch-store.ts"),
    import("../fanout/results.ts"),
  ]);
  const { folder } = findStored(options.workspace ?? ".", "batches", id);
  await currentBatch(folder, options);
  const { names, rows } = readResults(folder, options);
  return Array.from(rows, (cells) => recordOf(names, cells));
}
