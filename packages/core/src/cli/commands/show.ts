import { refuse } from "../../diagnostics/diagnostic.ts";
import { suggest } from "../../diagnostics/nearest.ts";
import { readRun } from "../../journal/read.ts";
import { resultOf, taskResult } from "../../journal/result.ts";
import type { RunState } from "../../journal/state.ts";
import { listStored } from "../../journal/store.ts";
import { summary } from "../../views/summary.ts";
import { itemResult, taskDetail } from "../../views/task-detail.ts";
import { patchOf } from "../../workspace/stored-patch.ts";
import { meansBatch } from "../batch-id.ts";
import { outputText } from "../follow.ts";
import { colorful, print, printJson, printResult, readerHasLeft, say, widthOf } from "../output.ts";
import { findRunFor } from "../run-only.ts";

interface ShowFlags {
  workspace: string;
  json?: boolean;
  diff?: boolean;
  queue?: string;
}

export default async function show(
  first: string | undefined,
  second: string | undefined,
  flags: ShowFlags,
): Promise<number> {
  const { workspace } = flags;
  // A task and a diff are parts of a run, so with no id they mean the latest run.
  const wantsPart = second !== undefined || flags.diff;
  if (meansBatch(workspace, first) && !(wantsPart && (first ?? "latest") === "latest")) {
    if (wantsPart) refuse("a batch has rows, and no tasks or diff to show", "`wavework results` prints them");
    return (await import("../show-batch.ts")).showBatch(first, flags);
  }
  const namesRun =
    !first ||
    second ||
    first === "latest" ||
    /^\d{8}/.test(first) ||
    listStored(workspace, "runs").some(({ id }) => first.length > 3 && id.endsWith(first));
  const [run, task] = namesRun ? [first, second] : [undefined, first];
  const { folder } = findRunFor(flags.diff ? "a diff" : "tasks to show", workspace, run);
  const state = readRun(folder);

  if (flags.diff) {
    const patch = await patchOf(workspace, folder, state, { redacted: Boolean(process.stdout.isTTY) });
    if (patch) printResult(patch);
    else say("This run's writers changed no file.");
  } else if (task !== undefined) await showTask(state, task, flags);
  else if (flags.json) printJson(resultOf(state));
  else {
    print(summary(state, { color: colorful && process.stdout.isTTY, width: widthOf(process.stdout), workspace }));
    if (outputText(state)) printResult(`\n${outputText(state)}`);
  }
  return 0;
}

/** `label` is `ID`, or `ID[2]` for one item. */
async function showTask(state: RunState, label: string, { json }: ShowFlags): Promise<void> {
  const [, id = label, index] = /^(.+)\[(\d+)\]$/.exec(label) ?? [];
  const task = state.tasks.get(id);
  if (!task) refuse(`the run ${state.run} has no task "${id}"`, suggest(id, state.tasks.keys()));
  const item = index === undefined ? undefined : Number(index);
  const items = task.listed ? task.units.length : 0;
  if (item !== undefined && item >= items) {
    const fix = items ? `its items are ${id}[0] to ${id}[${items - 1}]` : `it has no items: leave out [${index}]`;
    refuse(`the task "${id}" has no item ${index}`, fix);
  }
  if (json) return printJson(item === undefined ? taskResult(task) : itemResult(task, item));
  for (const part of taskDetail(state, id, { color: colorful && process.stdout.isTTY, item })) {
    print(part);
    if (await readerHasLeft()) return;
  }
}
