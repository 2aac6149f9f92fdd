import type { Json } from "@wavework/sdk";
import { startEvaluation } from "../api/evaluation.ts";
import type { EvaluateOptions } from "../api/options.ts";
import { readEvaluation, type StoredEvaluation } from "../evaluation/stored.ts";
import type { Stored } from "../journal/store.ts";
import { batchSummary } from "../views/batch.ts";
import { evaluationResult } from "../views/evaluation/stored.ts";
import { evaluationText } from "../views/evaluation/text.ts";
import { columnMap } from "./flags.ts";
import { type BatchFlags, printBatchEnd, withProgress } from "./follow-batch.ts";
import { colorfulStdout, print, printJson } from "./output.ts";

export type EvalFlags = Omit<BatchFlags, "tier"> &
  Pick<EvaluateOptions, "cases" | "sheet" | "repeat" | "minPass" | "margin" | "baseline"> & {
    tier?: string[];
    map?: string[];
  };

export function followEvaluation(
  specs: string[],
  { tier, map, ...flags }: EvalFlags,
  inputs: Record<string, Json>,
): Promise<Stored> {
  const request = { ...flags, tiers: tier, map: map && columnMap(map), inputs };
  return withProgress(flags, (hooks) => startEvaluation(specs, { ...request, ...hooks }));
}

/** The table comes last, so that its line of YAML ends what the user sees. Returns the exit code. */
export function printEvaluation(stored: StoredEvaluation, flags: Omit<BatchFlags, "tier">): number {
  const code = printBatchEnd(stored.state, flags);
  if (flags.json) printJson(evaluationResult(stored));
  else print(`${flags.quiet ? "" : "\n"}${evaluationText(stored.findings, { color: colorfulStdout })}`);
  return code;
}

export function showEvaluation(folder: string, { json, workspace }: BatchFlags): void {
  const stored = readEvaluation(folder);
  const color = colorfulStdout;
  if (json) printJson(evaluationResult(stored));
  else print(`${batchSummary(stored.state, { color, workspace })}\n\n${evaluationText(stored.findings, { color })}`);
}

export async function goOnWithEvaluation(
  folder: string,
  flags: BatchFlags,
  resume: (hooks: object) => Promise<unknown>,
) {
  await withProgress(flags, resume);
  return printEvaluation(readEvaluation(folder), flags);
}
