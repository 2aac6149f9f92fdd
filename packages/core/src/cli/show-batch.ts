import { realpathSync } from "node:fs";
import { currentBatch } from "../api/batch-store.ts";
import { Refusal, refuse } from "../diagnostics/diagnostic.ts";
import { readEvaluation } from "../evaluation/stored.ts";
import { readManifest, treesFolder } from "../fanout/format.ts";
import { type BatchState, readBatch } from "../fanout/state.ts";
import { findStored } from "../journal/store.ts";
import { batchResult, batchSummary } from "../views/batch.ts";
import type { RunRow } from "../views/runs-table.ts";
import { hanging } from "../views/terminal.ts";
import { colorfulStdout, print, printJson, say } from "./output.ts";

export interface StoreFlags {
  workspace: string;
  queue?: string;
}

/** Finds a batch and brings its state up to date. If its queue is out of reach, warns and returns what is on disk. */
export async function findBatch(
  id: string | undefined,
  flags: StoreFlags,
): Promise<{ folder: string; state: BatchState }> {
  const { folder } = findStored(flags.workspace, "batches", id);
  try {
    return { folder, state: await currentBatch(folder, flags) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const state = readBatch(folder);
    say(`warning: the workers may have done more than this: ${hanging(error.message)}`);
    return { folder, state };
  }
}

export async function showBatch(id: string | undefined, flags: StoreFlags & { json?: boolean }): Promise<number> {
  const { folder, state } = await findBatch(id, flags);
  if (state.manifest.evaluation) (await import("./follow-evaluation.ts")).showEvaluation(folder, flags);
  else if (flags.json) printJson(batchResult(state));
  else print(batchSummary(state, { color: colorfulStdout, workspace: flags.workspace }));
  return 0;
}

export async function showRow(
  id: string | undefined,
  row: string,
  flags: StoreFlags & { json?: boolean },
): Promise<number> {
  const [{ readRowStory }, { rowDetail, rowResult }] = await Promise.all([
    import("../fanout/row-story.ts"),
    import("../views/batch-row.ts"),
  ]);
  const story = readRowStory((await findBatch(id, flags)).folder, row);
  if (flags.json) printJson(rowResult(story));
  else for (const part of rowDetail(story, colorfulStdout)) print(part);
  return 0;
}

export async function showRowDiff(id: string | undefined, row: string, flags: StoreFlags): Promise<number> {
  const { folder, state } = await findBatch(id, flags);
  const { evaluation } = state.manifest;
  if (!evaluation) refuse("a batch's rows change no files, so there is no diff to show", "leave out --diff");
  const [{ readRowStory }, { showTrialDiff }] = await Promise.all([
    import("../fanout/row-story.ts"),
    import("./show-diff.ts"),
  ]);
  const { run, variant } = readRowStory(folder, row);
  const stored = { root: realpathSync(flags.workspace), folder: treesFolder(folder, evaluation, variant?.spec ?? "") };
  await showTrialDiff(run, stored, row);
  return 0;
}

/** In the list of runs, a batch's count of rows goes in the column for tasks. */
export function batchRow(folder: string): Omit<RunRow, "run"> {
  const { minPass, baseline } = readManifest(folder).evaluation ?? {};
  // Only its scores tell whether such an evaluation has failed.
  const hasThreshold = minPass !== undefined || baseline !== undefined;
  const { manifest, status, usage } = hasThreshold ? readEvaluation(folder).state : readBatch(folder);
  return { name: manifest.name, status, startedAt: manifest.at, tasks: manifest.rows, usage };
}
