// Trees as values: a tree is an id, and each function returns a new one.

import { randomUUID } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { looseFileOf } from "./objects.ts";
import type { GitOptions } from "./run-git.ts";
import { asFields, fieldsOf, GitFailure, lineOf } from "./run-git.ts";
import type { Store } from "./store.ts";

export const EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";
export const LINK_MODE = "120000";
const NO_ID = "0".repeat(40);
const MOST_REMEMBERED_BYTES = 8 * 1024;
/** From this many objects on, one pack is quicker to write than a file for each. */
const FEWEST_PACKED = 100;

export interface Entry {
  mode: string;
  id: string;
}

/** A path, and what is to be there: nothing, if the entry is absent. */
export type Edit = [path: string, entry: Entry | undefined];

export interface Change {
  path: string;
  before?: Entry;
  after?: Entry;
}

export const sameEntry = (a?: Entry, b?: Entry): boolean => a?.id === b?.id && a?.mode === b?.mode;
export const befores = (changes: Change[]): Edit[] => changes.map(({ path, before }) => [path, before]);
export const afters = (changes: Change[]): Edit[] => changes.map(({ path, after }) => [path, after]);
export const idsOf = ({ before, after }: Change): string[] => [before?.id ?? [], after?.id ?? []].flat();
export const pathsOf = (changes: { path: string }[]): string[] => changes.map(({ path }) => path);

const entryOf = (mode = "", id = NO_ID): Entry | undefined => (id === NO_ID ? undefined : { mode, id });

/** Reads the output of `diff-tree --raw -z`. A rename has `oldPath`. */
export function parseChanges(output: Buffer): (Change & { oldPath?: string })[] {
  const fields = fieldsOf(output).reverse();
  const changes = [];
  for (let head = fields.pop(); head; head = fields.pop()) {
    const [oldMode, newMode, oldId, newId, status] = head.slice(1).split(" ");
    const oldPath = status?.startsWith("R") ? fields.pop() : undefined;
    changes.push({
      path: fields.pop() as string,
      oldPath,
      before: entryOf(oldMode, oldId),
      after: entryOf(newMode, newId),
    });
  }
  return changes;
}

/** The files and folders that differ. A writer's are asked for when it is saved, checked and merged, so they are remembered. */
async function allChangesBetween({ git, diffs }: Store, from: string, to: string): Promise<Change[]> {
  if (from === to) return [];
  const key = `${from} ${to}`;
  const known = diffs.get(key);
  if (known) return parseChanges(Buffer.from(known, "latin1"));
  const output = await git(["diff-tree", "-r", "-t", "-z", "--raw", from, to]);
  if (output.length <= MOST_REMEMBERED_BYTES) diffs.set(key, output.toString("latin1"));
  return parseChanges(output);
}

/** The files that differ between two trees. Only the folders that differ are read. */
export async function changesBetween(store: Store, from: string, to: string): Promise<Change[]> {
  return (await allChangesBetween(store, from, to)).filter(({ before, after }) => (before ?? after)?.mode !== "040000");
}

export async function entriesOf(store: Store, tree: string): Promise<Map<string, Entry | undefined>> {
  return new Map(afters(await changesBetween(store, EMPTY_TREE, tree)));
}

/** Runs `work` with an index that holds `tree`. */
export async function withIndex<T>({ git }: Store, tree: string, work: (index: string) => Promise<T>): Promise<T> {
  const index = join(tmpdir(), `wavework-index-${randomUUID()}`);
  try {
    if (tree !== EMPTY_TREE) await git(["read-tree", tree], { index });
    return await work(index);
  } finally {
    rmSync(index, { force: true });
  }
}

/**
 * An index, with the folder that it describes if there is one. Git needs that folder whenever it writes the index.
 * Without it, a file that changed in the second in which it was last read, and kept its size, passes for unchanged.
 */
export type Index = Pick<GitOptions, "workTree"> & { index: string };

export async function editIndex({ git }: Store, index: Index, edits: Edit[]): Promise<void> {
  if (!edits.length) return;
  // Removals go first, so that a file can take a folder's place.
  const ordered = [...edits.filter(([, entry]) => !entry), ...edits.filter(([, entry]) => entry)];
  const lines = ordered.map(([path, entry]) => `${entry?.mode ?? "0"} ${entry?.id ?? NO_ID}\t${path}`);
  await git(["update-index", "-z", "--index-info"], { ...index, input: asFields(lines) });
}

export async function writeTree({ git }: Store, index: Index): Promise<string> {
  return lineOf(await git(["write-tree", "--missing-ok"], index));
}

export async function editTree(store: Store, tree: string, edits: Edit[]): Promise<string> {
  if (!edits.length) return tree;
  return withIndex(store, tree, async (index) => {
    await editIndex(store, { index }, edits);
    return writeTree(store, { index });
  });
}

/** A tree of these files alone. */
export const treeOf = (store: Store, edits: Edit[]): Promise<string> => editTree(store, EMPTY_TREE, edits);

/** Writes these files into a folder, over any that are there. */
export async function writeFiles(store: Store, files: Edit[], workTree: string): Promise<void> {
  await withIndex(store, await treeOf(store, files), (index) =>
    store.git(["checkout-index", "--all", "--force"], { workTree, index }),
  );
}

/** Whether every object of a tree can still be read. A borrowed one may be gone, as in a fresh, shallow clone. */
export async function canBeRead({ git }: Store, tree: string): Promise<boolean> {
  try {
    await git(["rev-list", "--objects", "--quiet", tree]);
    return true;
  } catch (error) {
    if (error instanceof GitFailure) return false;
    throw error;
  }
}

/** Writes objects, as one pack, into a folder of objects. */
export async function copyObjects({ git }: Store, ids: string[], folder: string): Promise<void> {
  if (!ids.length) return;
  await git(["pack-objects", "--quiet", "--window=0", join(folder, "pack/pack")], { input: `${ids.join("\n")}\n` });
}

/** Copies whatever is borrowed of both sides of a change, so that the run's folder alone holds the change. */
export async function keepBothSides(store: Store, from: string, to: string): Promise<void> {
  if (from === to) return;
  const { objects, folder, copied } = store;
  const changes = await allChangesBetween(store, from, to);
  const ids = new Set([from, to, ...changes.flatMap(idsOf)]);
  const isOwn = (id: string) => copied.has(id) || existsSync(looseFileOf(folder, id));
  const borrowed = [...ids].filter((id) => id !== EMPTY_TREE && !isOwn(id));
  // Every git command opens every pack, so a pack for each writer would slow down all who come after.
  const toPack: string[] = [];
  for (const id of borrowed) {
    const object = borrowed.length < FEWEST_PACKED ? await objects.read(id) : undefined;
    if (object) await objects.write(object);
    else toPack.push(id);
  }
  await copyObjects(store, toPack, join(folder, "objects"));
  for (const id of borrowed) copied.add(id);
}
