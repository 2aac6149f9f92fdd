import { currentBatch } from "../api/batch-store.ts";
import { Refusal } from "../diagnostics/diagnostic.ts";
import { type BatchState, readBatch } from "../fanout/state.ts";
import { findStored } from "../journal/store.ts";
import { batchResult, batchSummary } from "../views/batch.ts";
import type { RunRow } from "../views/runs-table.ts";
import { hanging } from "../views/terminal.ts";
import { colorful, print, printJson, say } from "./output.ts";

export interface StoreFlags {
  workspace: string;
  queue?: string;
}

/** What is already on disk can be read even when the batch's queue cannot. */
export async function lookAtBatch(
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
  const { state } = await lookAtBatch(id, flags);
  if (flags.json) printJson(batchResult(state));
  else print(batchSummary(state, { color: colorful && process.stdout.isTTY, workspace: flags.workspace }));
  return 0;
}

/** In the list of runs, a batch's rows stand where a run's tasks do. */
export function batchRow(folder: string): Omit<RunRow, "run"> {
  const { manifest, status, usage } = readBatch(folder);
  return { name: manifest.name, status, startedAt: manifest.at, tasks: manifest.rows, usage };
}
