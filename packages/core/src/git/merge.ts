import { readBlobs, writeBlob } from "./blobs.ts";
import { mergeApart } from "./merge-apart.ts";
import { fieldsOf, GitFailure, lineOf } from "./run-git.ts";
import type { Store } from "./store.ts";
import { afters, befores, changesBetween, type Edit, type Entry, editTree, LINK_MODE } from "./trees.ts";

export interface Merged {
  /** Where there is a conflict, it has the files of the tree that was merged into. It never has conflict markers. */
  tree: string;
  conflicts: string[];
}

/** A conflicted file in the base, in the tree that is merged into, and in the one that is merged. */
type Sides = [base?: Entry, ours?: Entry, theirs?: Entry];

/** Makes the changes that lead from `from` to `to` in a third tree. */
export async function applyChanges(store: Store, from: string, to: string, onto: string): Promise<Merged> {
  if (from === onto) return { tree: to, conflicts: [] };
  if (from === to || to === onto) return { tree: onto, conflicts: [] };
  const tree = await mergeApart(store.objects, from, onto, to);
  if (tree) return { tree, conflicts: [] };
  try {
    return await merge(store, from, onto, to);
  } catch (error) {
    if (!(error instanceof GitFailure) || error.code) throw error;
    // The rest of `from` was borrowed, and is gone. The changed files themselves are always kept.
    const changes = await changesBetween(store, from, to);
    const before = await editTree(store, onto, befores(changes));
    return merge(store, before, onto, await editTree(store, before, afters(changes)));
  }
}

async function merge(store: Store, base: string, ours: string, theirs: string): Promise<Merged> {
  const { git } = store;
  const commit = async (...args: string[]) => lineOf(await git(["commit-tree", "-m", "merge", ...args]));
  const parent = await commit(base);
  const heads = await Promise.all([ours, theirs].map((tree) => commit("-p", parent, tree)));
  const [tree, ...stages] = fieldsOf(
    await git(["merge-tree", "--write-tree", "-z", "--no-messages", ...heads], { allow: [1] }),
  );
  if (!tree) throw new GitFailure(["merge-tree"], "a file of one side cannot be read");

  const edits: Edit[] = [];
  const conflicts: string[] = [];
  let isAllInPlace = true;
  for (const [path, sides] of sidesByPath(stages)) {
    const merged = await mergeNeighbours(store, sides);
    edits.push([path, merged ?? sides[1]]);
    if (merged) continue;
    // Git moves a file that clashes with a folder to PATH~COMMIT.
    conflicts.push(heads.reduce((name, head) => name.replace(`~${head}`, ""), path));
    isAllInPlace &&= sides[1] !== undefined && conflicts.at(-1) === path;
  }
  const partly = isAllInPlace ? await editTree(store, tree, edits) : ours;
  // A conflict over a renamed file cannot be left out by itself: the file would be lost under both names.
  const wasRenamed =
    conflicts.length > 0 && (await changesBetween(store, ours, partly)).some(({ path }) => conflicts.includes(path));
  return { tree: wasRenamed ? ours : partly, conflicts: [...new Set(conflicts)] };
}

function sidesByPath(stages: string[]): Map<string, Sides> {
  const byPath = new Map<string, Sides>();
  for (const line of stages) {
    const [, mode, id, stage, path] = /^(\d+) (\w+) (\d)\t(.+)$/s.exec(line) ?? [];
    if (!mode || !id || !path) continue;
    const sides = byPath.get(path) ?? [];
    sides[Number(stage) - 1] = { mode, id };
    byPath.set(path, sides);
  }
  return byPath;
}

async function mergeNeighbours(store: Store, [base, ours, theirs]: Sides): Promise<Entry | undefined> {
  if (!base || !ours || !theirs || [base, ours, theirs].some(({ mode }) => mode === LINK_MODE)) return undefined;
  const blobs = await readBlobs(store, [base.id, ours.id, theirs.id]);
  const contentOf = ({ id }: Entry) => blobs.get(id) as Buffer;
  const { mergeLines } = await import("./merge-lines.ts");
  const merged = mergeLines(contentOf(base), contentOf(ours), contentOf(theirs));
  return merged && { mode: ours.mode === base.mode ? theirs.mode : ours.mode, id: await writeBlob(store, merged) };
}
