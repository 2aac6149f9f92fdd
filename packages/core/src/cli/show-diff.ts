import { format1Trees } from "../api/stored-changes.ts";
import { stretchesOf } from "../checkout/diff.ts";
import { describeChanges } from "../git/describe.ts";
import { writePatch } from "../git/patch.ts";
import { openStore, type Store } from "../git/store.ts";
import { changingAttemptsOf } from "../journal/changes.ts";
import type { RunState, TaskState } from "../journal/state.ts";
import { findSecrets } from "../secrets/find.ts";
import { createRedactor } from "../secrets/redactor.ts";
import { readFormat1Patch, readRedactedPatch } from "../workspace/stored-patch.ts";
import { printResult, say, streamResult } from "./output.ts";

type Stretch = [from: string, to: string];

interface Stored {
  root: string;
  folder: string;
}

export async function showDiff(
  state: RunState,
  { root, folder }: Stored,
  of?: { task: TaskState; item?: number },
): Promise<void> {
  const { trees, format1Changes } = state;
  const isTerminal = process.stdout.isTTY;
  const hasEnded = state.status !== "running" && !state.killed;
  const nothing = () => say(of ? `${of.task.id} changed no file.` : "This run's writers changed no file.");
  if (!trees && !format1Changes) return nothing();
  // Format 1 kept no diff for each task.
  const isWholeRun = !of || !trees;
  if (hasEnded && isWholeRun && (isTerminal || !trees)) {
    const patch = isTerminal ? readRedactedPatch(folder) : readFormat1Patch(folder);
    return patch ? printResult(patch) : nothing();
  }

  const store = await openStore(root, folder, process.env);
  const stretches = await stretchesToShow(store, state, { root, folder }, of);
  return stretches.length ? printPatches(store, stretches, state) : nothing();
}

/** What the writers of one row of an evaluation changed. `folder` holds the git store of the row's spec. */
export async function showTrialDiff(state: RunState, { root, folder }: Stored, row: string): Promise<void> {
  const stretches = state.trees ? stretchesOf(state.trees) : [];
  if (!stretches.length) return say(`No writer changed a file in row ${row}.`);
  await printPatches(await openStore(root, folder, process.env), stretches, state);
}

/** A terminal gets them redacted, and a pipe exact. */
async function printPatches(store: Store, stretches: Stretch[], { secretVariables }: RunState): Promise<void> {
  const { redact } = createRedactor(process.env, findSecrets(process.env, { listed: secretVariables }));
  for (const stretch of stretches) {
    if (process.stdout.isTTY)
      printResult((await describeChanges(store, ...stretch)).map(({ patch }) => redact(patch)).join(""));
    else await streamResult((output) => writePatch(store, ...stretch, output));
  }
}

async function stretchesToShow(
  store: Store,
  state: RunState,
  { root, folder }: Stored,
  of?: { task: TaskState; item?: number },
): Promise<Stretch[]> {
  if (!state.trees) {
    const { base, tree } = await format1Trees(store, root, folder, state);
    return base === tree ? [] : [[base, tree]];
  }
  if (!of) return stretchesOf(state.trees);
  const { task, item } = of;
  const nested = [...state.tasks.values()].filter(({ id }) =>
    id.startsWith(item === undefined ? `${task.id}/` : `${task.id}[${item}]/`),
  );
  const units = [
    ...(item === undefined ? task.units : task.units.slice(item, item + 1)),
    ...nested.flatMap((each) => each.units),
  ];
  return units.flatMap(changingAttemptsOf).flatMap(({ work }): Stretch[] => (work ? [[work.from, work.tree]] : []));
}
