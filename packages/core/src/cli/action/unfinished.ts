import { statSync } from "node:fs";
import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Json } from "@wavework/sdk";
import { refuse } from "../../diagnostics/diagnostic.ts";
import type { Program } from "../../graph/program.ts";
import { journalFile, readRun } from "../../journal/read.ts";
import type { RunState } from "../../journal/state.ts";
import { listStored } from "../../journal/store.ts";
import { createRedactor } from "../../secrets/redactor.ts";
import { resolveInputs } from "../../spec/inputs.ts";
import { listed } from "../../views/format.ts";
import { changedFiles } from "../../views/work.ts";
import { readStoredDiff } from "../../workspace/stored-diff.ts";
import { patchOf } from "../../workspace/stored-patch.ts";

/** The id of the latest run of this spec with these inputs, unless it is done. */
export async function unfinishedRun(root: string, program: Program, given: Record<string, Json>) {
  const inputs = resolveInputs(program.inputs, given);
  const redactor = createRedactor(process.env);
  for (const { id, folder } of listStored(root, "runs").reverse()) {
    if (!statSync(journalFile(folder), { throwIfNoEntry: false })?.size) continue;
    const state = readRun(folder, { redactor });
    if (resolve(root, state.spec) !== program.file || !isDeepStrictEqual(state.inputs, inputs)) continue;
    if (state.status === "done") return undefined;
    await checkChangesKept(root, folder, state);
    return id;
  }
  return undefined;
}

/** In a fresh checkout, a writer's task would count as done with none of its work there. */
async function checkChangesKept(root: string, folder: string, state: RunState): Promise<void> {
  const files = changedFiles(state);
  if (files.length === 0 || !(state.killed || (await readStoredDiff(folder)))) return;
  if (await patchOf(root, folder, { ...state, status: "running" })) return;
  refuse(
    `run ${state.run} changed ${listed(files, 5)}, and this workspace has none of those changes`,
    "save and restore the files that it changes along with .wavework/runs, or start afresh",
  );
}
