// Files that a command has moved to where they would be lost.
import { basename } from "node:path";
import { isUnder } from "../files/path-set.ts";
import { listOthers, presentIn, readFiles, sizeAt } from "../git/snapshot.ts";
import { entriesOf } from "../git/trees.ts";
import { contentsOf, statIn } from "./disk-walk.ts";
import { type Holding, isInstalled } from "./holding.ts";
import { changedSince, leftoversIn } from "./leftovers.ts";

/**
 * The new places of the tree's files that are `gone`, where those would not count: a committed `.env` file, or one
 * that is committed though it is ignored, whose folder has been renamed. `added` are the new files that count anyway.
 */
export async function movedOutOfSight(holding: Holding, gone: string[], added: string[]): Promise<string[]> {
  if (!gone.length) return [];
  const { workshop, folder, work, outside } = holding;
  const { store } = workshop;
  const { workTree } = folder.site;
  const names = new Set(gone.map((path) => basename(path)));
  const counted = new Set(added);
  const { files } = await folder.underlay.listTouched(await listOthers(store, folder.site));
  const candidates = files
    .filter((path) => names.has(basename(path)) && !counted.has(path) && sizeAt(workTree, path) > 0)
    .filter((path) => !isInstalled(holding, path) && !isUnder(outside.withheld, path));
  if (!candidates.length) return [];

  const alike = added.filter((path) => names.has(basename(path)));
  const [before, now] = await Promise.all([
    entriesOf(store, work.tree),
    entriesOf(store, await readFiles(store, workTree, [...candidates, ...alike])),
  ]);
  const look = (entries: typeof now, path: string) => `${entries.get(path)?.id} ${basename(path)}`;
  const lost = new Set(gone.map((path) => look(before, path)));
  // A build may copy a file that has been moved within the tree.
  for (const path of alike) lost.delete(look(now, path));
  return candidates.filter((path) => lost.has(look(now, path)));
}

/** The user's files that are no longer in the checkout, and are in `tmp`, which goes with the command that began at `since`. */
export async function movedInto(holding: Holding, tmp: string, since: number): Promise<string[]> {
  const { workshop, folder, work } = holding;
  // A file that is moved keeps its date, and a plain copy doesn't.
  const files = (await contentsOf(tmp, ["."])).files.filter((path) => (statIn(tmp, path)?.mtimeMs ?? since) < since);
  if (!files.length) return [];
  const look = (root: string, path: string) => `${sizeAt(root, path)} ${basename(path)}`;
  const inTmp = new Set(files.filter((path) => sizeAt(tmp, path) > 0).map((path) => look(tmp, path)));
  const { removed } = await changedSince(holding, undefined, await leftoversIn(holding));
  const isPresent = presentIn(folder.site.workTree);
  const gone = [...(await entriesOf(workshop.store, work.tree)).keys()].filter((path) => !isPresent(path));
  return [...gone, ...removed].filter((path) => inTmp.has(look(workshop.options.root, path)));
}
