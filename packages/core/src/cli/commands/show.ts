import { refuse } from "../../diagnostics/diagnostic.ts";
import { suggest } from "../../diagnostics/nearest.ts";
import { readRun } from "../../journal/read.ts";
import { resultOf } from "../../journal/result.ts";
import { findRun, listStored } from "../../journal/store.ts";
import { patchOf } from "../../run/patch.ts";
import { summary } from "../../views/summary.ts";
import { taskDetail } from "../../views/task-detail.ts";
import { meansBatch } from "../batch-id.ts";
import { outputText } from "../follow.ts";
import { colorful, print, printJson, printResult, say, widthOf } from "../output.ts";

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
  const { folder } = findRun(workspace, run);
  const state = readRun(folder);

  if (flags.diff) {
    const patch = await patchOf(workspace, folder, state, { redacted: Boolean(process.stdout.isTTY) });
    if (patch) printResult(patch);
    else say("This run's writers changed no file.");
  } else if (task !== undefined) {
    if (!state.tasks.has(task)) refuse(`the run ${state.run} has no task "${task}"`, suggest(task, state.tasks.keys()));
    if (flags.json) printJson(resultOf(state).tasks[task]);
    else print(taskDetail(state, task, { color: colorful && process.stdout.isTTY }));
  } else if (flags.json) printJson(resultOf(state));
  else {
    print(summary(state, { color: colorful && process.stdout.isTTY, width: widthOf(process.stdout), workspace }));
    if (outputText(state)) printResult(`\n${outputText(state)}`);
  }
  return 0;
}
