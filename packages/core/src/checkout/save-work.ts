// Reading a checkout's files into a tree.

import { basename } from "node:path";
import { list } from "../files/listing.ts";
import { isUnder } from "../files/path-set.ts";
import { ancestorsOf } from "../files/real-path.ts";
import { fieldsOf } from "../git/run-git.ts";
import { listUnstaged, presentIn, readFiles, stage } from "../git/snapshot.ts";
import { changesBetween, editIndex, editTree, entriesOf, keepBothSides, writeTree } from "../git/trees.ts";
import type { Work } from "../journal/trees.ts";
import { statIn } from "./disk-walk.ts";
import { type Holding, isFromSetup, isInstalled, uneditedIn } from "./holding.ts";
import { changedSince, type Leftovers, leftoversIn } from "./leftovers.ts";
import { movedOutOfSight } from "./moves.ts";
import { isSecret, sourceOf } from "./outside.ts";

/** Whose changes are being read. */
export interface Author {
  /** Present for the user's own command, whose changes to ignored files count: what was there before it began. */
  before?: Leftovers;
}

const union = (...lists: (Iterable<string> | undefined)[]): string[] | undefined => {
  const all = [...new Set(lists.flatMap((each) => [...(each ?? [])]))];
  return all.length ? all : undefined;
};

/** What has changed since the last save. `added` leaves out files that are ignored, secret, installed or provided. */
export async function unsavedIn(holding: Holding): Promise<{ changed: string[]; added: string[] }> {
  const { workshop, folder, outside, deleted } = holding;
  const { changed, added } = await listUnstaged(workshop.store, folder.site);
  const deletedBefore = new Set(deleted);
  function isOutside(path: string): boolean {
    const source = sourceOf(outside, path);
    return source !== undefined && !deletedBefore.has(path) && statIn(source, path)?.isDirectory() === false;
  }
  return {
    changed,
    added: added.filter((path) => !isSecret(outside, path) && !isFromSetup(holding, path) && !isOutside(path)),
  };
}

/** Returns the checkout's work as it now stands. All of that is in the run's folder by then. */
export async function readWork(holding: Holding, { before }: Author): Promise<Work> {
  const { workshop, folder, work } = holding;
  const { store } = workshop;
  const isPresent = presentIn(folder.site.workTree);
  // Before any command has run, only the file tools have changed files, so the folder need not be scanned. It is
  // scanned if a written name is missing, as when the disk stores it in another letter case.
  const skipsScan = !folder.hasIgnoredFiles && (work.written ?? []).every(isPresent);
  const { changed, added } = skipsScan ? { changed: [], added: work.written ?? [] } : await unsavedIn(holding);
  const gone = changed.filter((path) => !isPresent(path));
  const moved = await movedOutOfSight(holding, gone, added);
  const written = new Set([...(work.written ?? []), ...moved]);
  const ownIgnored = new Set(work.ignored);
  const isIgnored = (path: string) => (holding.ignored.has(path) || ownIgnored.has(path)) && !written.has(path);
  const outside = await changesOutside(holding, before, new Set(added));

  await stage(store, folder.site, [
    ...changed.filter((path) => before || !isIgnored(path)),
    ...added,
    ...written,
    ...outside.paths,
  ]);
  if ([...changed, ...added].some((path) => basename(path) === ".gitignore"))
    await unstageNewlyIgnored(holding, written);
  const tree = await writeTree(store, folder.site);
  const from = await withOriginals(holding, [
    ...outside.paths,
    ...moved.filter((path) => !isSecret(holding.outside, path)),
  ]);
  if (tree !== work.tree || from !== work.from) await keepBothSides(store, from, tree);

  const ignored = before && [
    ...changed.filter(isIgnored),
    ...outside.paths.filter((path) => !holding.outside.large.has(path)),
  ];
  const allIgnored = union(work.ignored, ignored)?.filter((path) => !written.has(path));
  const emptied = [...gone, ...outside.removed].flatMap(ancestorsOf).filter((path) => path !== ".");
  // An overlay marks each deleted file with a device.
  const isEmpty = (path: string) =>
    list(`${folder.site.workTree}/${path}`)?.every((entry) => !entry.isFile() && !entry.isDirectory());
  const folders = before ? union(union(work.folders, outside.folders, emptied)?.filter(isEmpty)) : work.folders;
  return { ...work, from, tree, written: union(written), ignored: union(allIgnored), folders };
}

/** The files outside the tree whose changes count: large ones, and for the user's own command, all. */
async function changesOutside(holding: Holding, before: Leftovers | undefined, added: Set<string>) {
  const { outside } = holding;
  if (!before && !outside.large.size) return { paths: [], removed: [], folders: [] };
  const now = await leftoversIn(holding);
  const changed = await changedSince(holding, before, now);
  const counts = (path: string) => (before || outside.large.has(path)) && !isInstalled(holding, path);
  const removed = changed.removed.filter(counts).filter(await uneditedIn(holding));
  return {
    paths: [...changed.written.filter((path) => !added.has(path) && counts(path)), ...removed],
    removed,
    folders: now.emptyFolders.filter(counts),
  };
}

/**
 * Adds the workspace's own content of files that are about to enter the tree to the side from which the changes start.
 * One that the user has edited meanwhile is left out. It then counts as added, and so conflicts when it lands.
 */
export async function withOriginals(holding: Holding, paths: string[]): Promise<string> {
  const { workshop, outside, work, deleted } = holding;
  const { store, options } = workshop;
  const ofWorkspace = paths.filter((path) => isUnder(outside.roots, path));
  if (!ofWorkspace.length) return work.from;
  const originals = await readFiles(store, options.root, ofWorkspace.filter(await uneditedIn(holding)));
  const [entries, known] = await Promise.all([entriesOf(store, originals), entriesOf(store, work.from)]);
  const deletedBefore = new Set(deleted);
  return editTree(
    store,
    work.from,
    [...entries].filter(([path]) => !known.has(path) && !deletedBefore.has(path)),
  );
}

/** A writer may make a folder first, and ignore it afterwards. */
async function unstageNewlyIgnored(
  { workshop: { store }, folder: { site }, work }: Holding,
  written: Set<string>,
): Promise<void> {
  const ignored = new Set(
    fieldsOf(await store.git(["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"], site)),
  );
  for (const path of [...written, ...(work.ignored ?? [])]) ignored.delete(path);
  const added = (await changesBetween(store, work.from, work.tree)).filter(
    ({ path, before }) => !before && ignored.has(path),
  );
  await editIndex(
    store,
    site,
    added.map(({ path }) => [path, undefined]),
  );
}
