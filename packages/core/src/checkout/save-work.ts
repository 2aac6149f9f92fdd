// Reading a checkout's files into a tree.
import { basename } from "node:path";
import { isUnder } from "../files/path-set.ts";
import { isEnvFile } from "../files/protected-names.ts";
import { fieldsOf } from "../git/run-git.ts";
import { listNews, readFiles, stage } from "../git/snapshot.ts";
import { changesBetween, editIndex, editTree, entriesOf, keepBothSides, writeTree } from "../git/trees.ts";
import type { Work } from "../journal/trees.ts";
import { statIn } from "./disk-walk.ts";
import { type Holding, isInstalled } from "./holding.ts";
import { filesBehind, type Leftovers, leftoversIn } from "./leftovers.ts";
import { sourceOf } from "./outside.ts";

/** Whose changes are being read. */
export interface Author {
  /** Present for the user's own command, whose changes to ignored files count: what was there before it began. */
  before?: Leftovers;
}

const union = (...lists: (Iterable<string> | undefined)[]): string[] | undefined => {
  const all = [...new Set(lists.flatMap((each) => [...(each ?? [])]))];
  return all.length ? all : undefined;
};

/** The new files that belong in the tree: not those that are ignored, secret, installed, or outside the tree already. */
export async function newsIn(holding: Holding): Promise<{ changed: string[]; added: string[] }> {
  const { workshop, folder, outside, setUp, deleted } = holding;
  const { changed, added } = await listNews(workshop.store, folder.site);
  const deletedBefore = new Set(deleted);
  function isOutside(path: string): boolean {
    const source = sourceOf(outside, path);
    return source !== undefined && !deletedBefore.has(path) && statIn(source, path)?.isDirectory() === false;
  }
  return {
    changed,
    added: added.filter((path) => !isEnvFile(basename(path)) && !isUnder(setUp, path) && !isOutside(path)),
  };
}

/** Returns the checkout's work as it now stands. All of that is in the run's folder by then. */
export async function readWork(holding: Holding, { before }: Author): Promise<Work> {
  const { workshop, folder, work } = holding;
  const { store } = workshop;
  const { changed, added } = await newsIn(holding);
  const written = new Set(work.written);
  const ownIgnored = new Set(work.ignored);
  const isIgnored = (path: string) => (holding.ignored.has(path) || ownIgnored.has(path)) && !written.has(path);
  const outside = await changesOutside(holding, before, new Set(added));

  await stage(store, folder.site, [
    ...changed.filter((path) => before || !isIgnored(path)),
    ...added,
    ...written,
    ...outside.paths,
  ]);
  if ([...changed, ...added].some((path) => basename(path) === ".gitignore")) await unstageNewlyIgnored(holding);
  const tree = await writeTree(store, folder.site.index);
  const from = await withOriginals(holding, outside.paths);
  if (tree !== work.tree || from !== work.from) await keepBothSides(store, from, tree);

  const ignored = before && [
    ...changed.filter(isIgnored),
    ...outside.paths.filter((path) => !holding.outside.large.has(path)),
  ];
  const allIgnored = union(work.ignored, ignored)?.filter((path) => !written.has(path));
  return { ...work, from, tree, ignored: union(allIgnored), folders: before ? union(outside.folders) : work.folders };
}

/** The files outside the tree whose changes count: large ones, and for the user's own command, all. */
async function changesOutside(holding: Holding, before: Leftovers | undefined, added: Set<string>) {
  const { outside } = holding;
  if (!before && !outside.large.size) return { paths: [], folders: [] };
  const now = await leftoversIn(holding);
  const written = [...now.written]
    .filter(([path, signature]) => before?.written.get(path) !== signature)
    .map(([path]) => path);
  const missing = await filesBehind(holding, new Set([...now.missing].filter((path) => !before?.missing.has(path))));
  const counts = (path: string) => (before || outside.large.has(path)) && !isInstalled(holding, path);
  return {
    paths: [
      ...written.filter((path) => !added.has(path)),
      ...missing.filter((path) => !wasEditedSince(holding, path)),
    ].filter(counts),
    folders: now.emptyFolders.filter(counts),
  };
}

/** Whether the user has changed a file of the workspace since it was read. */
function wasEditedSince({ workshop, outside }: Holding, path: string): boolean {
  const changedAt = statIn(workshop.options.root, path)?.mtimeMs ?? 0;
  return changedAt > outside.readAt && changedAt <= Date.now() + 1;
}

/**
 * Adds the workspace's own content of files that are about to enter the tree to the side from which the changes start.
 * One that the user has edited meanwhile is left out. It then counts as added, and so conflicts when it lands.
 */
async function withOriginals(holding: Holding, paths: string[]): Promise<string> {
  const { store, options } = holding.workshop;
  const { from } = holding.work;
  const known = paths.filter((path) => isUnder(holding.outside.roots, path) && !wasEditedSince(holding, path));
  return known.length ? addOriginals(holding, await readFiles(store, options.root, known)) : from;
}

/** `originals` is a tree of some of the workspace's files. Those that the work knows already are passed over. */
export async function addOriginals(
  { workshop: { store }, work, deleted }: Holding,
  originals: string,
): Promise<string> {
  const [entries, known] = await Promise.all([entriesOf(store, originals), entriesOf(store, work.from)]);
  const deletedBefore = new Set(deleted);
  return editTree(
    store,
    work.from,
    [...entries].filter(([path]) => !known.has(path) && !deletedBefore.has(path)),
  );
}

/** A writer may make a folder first, and ignore it afterwards. */
async function unstageNewlyIgnored({ workshop: { store }, folder: { site }, work }: Holding): Promise<void> {
  const ignored = new Set(
    fieldsOf(await store.git(["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"], site)),
  );
  for (const path of [...(work.written ?? []), ...(work.ignored ?? [])]) ignored.delete(path);
  const added = (await changesBetween(store, work.from, work.tree)).filter(
    ({ path, before }) => !before && ignored.has(path),
  );
  await editIndex(
    store,
    site.index,
    added.map(({ path }) => [path, undefined]),
  );
}
