// Carrying changes over to other files than those they were made on.
import { describeChanges } from "../git/describe.ts";
import { applyChanges } from "../git/merge.ts";
import type { Store } from "../git/store.ts";
import { changesBetween, type Edit, editTree, entriesOf } from "../git/trees.ts";
import type { Work } from "../journal/trees.ts";
import { cut, firstFew, quote } from "../text/quote.ts";

const MOST_DIFF_CHARS = 60_000;

/** The run's trees, as a merge leaves them. */
export interface Standing {
  base: string;
  tree: string;
  applied?: string;
}

export interface Carried {
  tree: string;
  conflicts: string[];
  /** Present if there are conflicts: the changes that were left out, for whoever is to make them again. */
  leftOut?: string;
}

export async function quoteDiff(store: Store, from: string, to: string, only?: string[]): Promise<string> {
  const changes = (await describeChanges(store, from, to)).filter(({ path }) => only?.includes(path) ?? true);
  return quote(
    "diff",
    cut(
      changes
        .map(({ patch }) => patch)
        .join("")
        .trimEnd(),
      MOST_DIFF_CHARS,
    ),
  );
}

export async function carry(store: Store, from: string, to: string, onto: string): Promise<Carried> {
  const { tree, conflicts } = await applyChanges(store, from, to, onto);
  if (!conflicts.length) return { tree, conflicts };
  return { tree, conflicts, leftOut: await quoteDiff(store, from, to, tree === onto ? undefined : conflicts) };
}

/** What a fix is told of changes that could not be carried over. `others` says whose changes they met. */
export function whatToRedo({ conflicts, leftOut }: Carried, others: string): string | undefined {
  return (
    leftOut &&
    `the run's changes to ${firstFew(conflicts, 10)} conflict with ${others}\n` +
      `Unlike any other part of the work, the changes below are therefore not in the files. Make them again on the files as they now are, and keep all else that is there.\n${leftOut}`
  );
}

/** Gives the run's trees the first content of the ignored files that some work brings into them. */
export async function withOriginalsOf(store: Store, { origin, from }: Work, standing: Standing): Promise<Standing> {
  if (origin === from) return standing;
  const [originals, inBase, inTree] = await Promise.all([
    changesBetween(store, origin, from),
    entriesOf(store, standing.base),
    entriesOf(store, standing.tree),
  ]);
  const edits = originals
    .filter(({ path }) => !inBase.has(path) && !inTree.has(path))
    .map(({ path, after }): Edit => [path, after]);
  return editEach(store, standing, edits);
}

export async function editEach(store: Store, { base, tree, applied }: Standing, edits: Edit[]): Promise<Standing> {
  return {
    base: await editTree(store, base, edits),
    tree: await editTree(store, tree, edits),
    applied: applied && (await editTree(store, applied, edits)),
  };
}
