import { realpathSync } from "node:fs";
import { refuse } from "../../diagnostics/diagnostic.ts";
import { suggest } from "../../diagnostics/nearest.ts";
import { readRun } from "../../journal/read.ts";
import { resultOf, taskResult } from "../../journal/result.ts";
import type { RunState, TaskState } from "../../journal/state.ts";
import { listStored } from "../../journal/store.ts";
import { summary } from "../../views/summary.ts";
import { itemResult, taskDetail } from "../../views/task-detail.ts";
import { isShortFor, refersToBatch } from "../batch-id.ts";
import { outputText } from "../follow.ts";
import { colorfulStdout, print, printJson, printResult, readerHasLeft, widthOf } from "../output.ts";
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
  // Only a run has tasks and a diff of the whole, so with no id these refer to the latest run, even if a batch is newer.
  const wantsPartOfRun = second === undefined ? flags.diff : !/^\d+$/.test(second);
  const hasId = first !== undefined && first !== "latest";
  if (refersToBatch(workspace, first) && (hasId || !wantsPartOfRun)) {
    if (wantsPartOfRun) refuse("a batch has rows, and no tasks or diff to show", "give a row's number, from 1");
    const { showBatch, showRow, showRowDiff } = await import("../show-batch.ts");
    if (second === undefined) return showBatch(first, flags);
    return flags.diff ? showRowDiff(first, second, flags) : showRow(first, second, flags);
  }
  // A lone argument that is no run's id is a task of the latest run.
  const firstIsTask = first && !second && !looksLikeRunId(workspace, first);
  const [run, task] = firstIsTask ? [undefined, first] : [first, second];
  const { folder } = findRunFor(flags.diff ? "a diff" : "tasks to show", workspace, run);
  const state = readRun(folder);

  if (flags.diff) {
    const { showDiff } = await import("../show-diff.ts");
    await showDiff(
      state,
      { root: realpathSync(workspace), folder },
      task === undefined ? undefined : findTask(state, task),
    );
  } else if (task !== undefined) await showTask(state, task, flags);
  else showRun(state, flags);
  return 0;
}

function looksLikeRunId(workspace: string, word: string): boolean {
  if (word === "latest" || /^\d{8}/.test(word)) return true;
  return listStored(workspace, "runs").some(({ id }) => isShortFor(word, id));
}

function showRun(state: RunState, { json, workspace }: ShowFlags): void {
  if (json) {
    printJson(resultOf(state));
    return;
  }
  print(summary(state, { color: colorfulStdout, width: widthOf(process.stdout), workspace }));
  const output = outputText(state);
  if (output) printResult(`\n${output}`);
}

/** `label` is `ID`, or `ID[2]` for one item. */
function findTask(state: RunState, label: string): { task: TaskState; item?: number } {
  const [, id = label, index] = /^(.+)\[(\d+)\]$/.exec(label) ?? [];
  const task = state.tasks.get(id);
  if (!task) refuse(`the run ${state.run} has no task "${id}"`, suggest(id, state.tasks.keys()));
  const item = index === undefined ? undefined : Number(index);
  const items = task.listed ? task.units.length : 0;
  if (item !== undefined && item >= items) {
    const fix = items ? `its items are ${id}[0] to ${id}[${items - 1}]` : `it has no items: leave out [${index}]`;
    refuse(`the task "${id}" has no item ${index}`, fix);
  }
  return { task, item };
}

async function showTask(state: RunState, label: string, { json }: ShowFlags): Promise<void> {
  const { task, item } = findTask(state, label);
  if (json) return printJson(item === undefined ? taskResult(task) : itemResult(task, item));
  for (const part of taskDetail(state, task.id, { color: colorfulStdout, item })) {
    print(part);
    if (await readerHasLeft()) return;
  }
}
