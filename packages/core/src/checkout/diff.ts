import type { FileChange } from "@wavework/sdk";
import { describeChanges } from "../git/describe.ts";
import type { Store } from "../git/store.ts";
import { changesBetween, pathsOf } from "../git/trees.ts";
import { digest } from "../journal/digest.ts";
import { allIgnoredIn, ignoredIn, type Trees } from "../journal/trees.ts";

/** The changes from the base to a tree. */
export interface Diff {
  files: string[];
  /** A review's verdict holds for as long as this stays the same. The caches of the user's own commands don't count. */
  version: string;
  describe(): Promise<FileChange[]>;
}

export async function diffOf(store: Store, from: string, to: string, ignored = new Set<string>()): Promise<Diff> {
  const changes = await changesBetween(store, from, to);
  return {
    files: pathsOf(changes),
    version: digest(changes.filter(({ path }) => !ignored.has(path))),
    describe: () => describeChanges(store, from, to, ignored),
  };
}

export const unlandedDiff = (store: Store, trees: Trees): Promise<Diff> =>
  diffOf(store, trees.base, trees.tree, ignoredIn(trees));

/** All that a run has changed, as pairs of trees: each landing, and then what has not landed. */
export function stretchesOf(trees: Trees): [from: string, to: string][] {
  const landed = trees.landings
    .filter(({ isComplete }) => isComplete)
    .map(({ from, to }): [string, string] => [from, to]);
  return [...landed, [trees.applied ?? trees.base, trees.tree] as [string, string]].filter(([from, to]) => from !== to);
}

export async function describeRun(store: Store, trees: Trees): Promise<FileChange[]> {
  const ignored = allIgnoredIn(trees);
  return (await Promise.all(stretchesOf(trees).map(([from, to]) => describeChanges(store, from, to, ignored)))).flat();
}
