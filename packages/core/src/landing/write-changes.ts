// Changes the user's files: all of them or none, and each by a three-way merge with what it then holds.

import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { contentsOf, identityOfFile, statIn } from "../checkout/disk-walk.ts";
import { onDisk } from "../files/listing.ts";
import { isEnvFile } from "../files/protected-names.ts";
import { ancestorsOf } from "../files/real-path.ts";
import { applyChanges, type Merged } from "../git/merge.ts";
import { readFiles } from "../git/snapshot.ts";
import type { Store } from "../git/store.ts";
import {
  afters,
  befores,
  type Change,
  changesBetween,
  EMPTY_TREE,
  keepBothSides,
  pathsOf,
  treeOf,
  withIndex,
} from "../git/trees.ts";
import { carryOut, type Step, stageOf, whileNoOtherLanding } from "./plan.ts";
import { keepRights, makePrivateFolders, type Rights, rightsLostBy } from "./rights.ts";

/** One change to make. `apply` is given a tree of the workspace's files at `paths`, and perhaps others. */
export interface Patch {
  paths: string[];
  apply(tree: string): Promise<Merged>;
}

/** Why nothing was written. */
export interface Blocked {
  /** The user's own edits conflict; or files of theirs are in the way, which no merge can fix; or permission is denied. */
  why: "edits" | "in the way" | "forbidden" | "branch";
  paths: string[];
  /** What is the matter with the branch. */
  reason?: string;
}

const TRIES = 3;

export async function patchBetween(store: Store, from: string, to: string): Promise<Patch> {
  const changes = await changesBetween(store, from, to);
  const [before, after] = await Promise.all([treeOf(store, befores(changes)), treeOf(store, afters(changes))]);
  return { paths: pathsOf(changes), apply: (tree) => applyChanges(store, before, after, tree) };
}

export interface WriteOptions {
  /** Called just before the first file changes, with trees of the files before and after. Both are kept by then. */
  announce?(landing: { before: string; after: string; rights: Rights }): void;
  /** For the files and folders that come back. */
  rights?: Rights;
  /** The folders that stay even if their last file goes. */
  keptFolders?: Set<string>;
}

export function writeChanges(
  store: Store,
  root: string,
  patches: Patch[],
  { announce, rights = {}, keptFolders }: WriteOptions = {},
): Promise<Blocked | undefined> {
  const paths = [...new Set(patches.flatMap((patch) => patch.paths))];
  return whileNoOtherLanding(root, async () => {
    const forbidden = paths.filter(
      (path) => statIn(root, path)?.isFile() && !isAllowed(`${root}/${path}`, fs.constants.R_OK),
    );
    if (forbidden.length) return { why: "forbidden", paths: forbidden };

    for (let tries = 1; ; tries++) {
      const identities = new Map(paths.map((path) => [path, identityOfFile(root, path)]));
      const before = await readFiles(store, root, paths);
      const { tree: after, conflicts } = await applyAll(patches, before);
      // The run's trees never hold the user's edits to a `.env` file.
      const secret = conflicts.filter((path) => isEnvFile(basename(path)));
      if (secret.length) return { why: "in the way", paths: secret };
      if (conflicts.length) return { why: "edits", paths: conflicts };
      const changes = await changesBetween(store, before, after);
      const blocked = await obstaclesTo(root, changes);
      if (blocked) return blocked;
      const lost = rightsLostBy(root, changes);
      await Promise.all([
        keepBothSides(store, EMPTY_TREE, before),
        keepBothSides(store, EMPTY_TREE, after),
        stageFiles(store, root, changes).then((stage) => keepRights(root, stage, changes, { lost, known: rights })),
      ]);

      const { postGuard } = await import("./guard.ts");
      // From here to the last file nothing is awaited, so an edit has next to no time to slip in.
      const moving = paths.filter((path) => identityOfFile(root, path) !== identities.get(path));
      if (moving.length && tries < TRIES) continue;
      if (moving.length) return { why: "edits", paths: moving };
      announce?.({ before, after, rights: lost });
      makePrivateFolders(root, changes, rights);
      const dismiss = postGuard(root);
      try {
        carryOut(root, stepsFor(changes, identities, keptFolders));
        return undefined;
      } finally {
        dismiss();
      }
    }
  });
}

async function applyAll(patches: Patch[], start: string): Promise<Merged> {
  let merged: Merged = { tree: start, conflicts: [] };
  for (const { apply } of patches) {
    const { tree, conflicts } = await apply(merged.tree);
    merged = { tree, conflicts: [...new Set([...merged.conflicts, ...conflicts])] };
  }
  return merged;
}

function stepsFor(changes: Change[], identities: Map<string, string | undefined>, keptFolders?: Set<string>): Step[] {
  const steps = changes.map(({ path, before, after }) => ({
    path,
    expected: before && identities.get(path),
    removes: !after,
    keptFolder: ancestorsOf(path).find((folder) => keptFolders?.has(folder)),
  }));
  return [...steps.filter(({ removes }) => removes), ...steps.filter(({ removes }) => !removes)];
}

function isAllowed(path: string, access: number): boolean {
  try {
    fs.accessSync(onDisk(path), access);
    return true;
  } catch {
    return false;
  }
}

async function obstaclesTo(root: string, changes: Change[]): Promise<Blocked | undefined> {
  // Where case is ignored, a file that is being renamed is also found under its new name.
  const removed = new Set(changes.filter(({ after }) => !after).map(({ path }) => statIn(root, path)?.ino));
  const stays = (path: string) => !removed.has(statIn(root, path)?.ino);
  const inTheWay: string[] = [];
  const forbidden: string[] = [];
  for (const { path, before, after } of changes) {
    const way = ancestorsOf(path).reverse();
    const barrier = way.find((folder) => statIn(root, folder)?.isDirectory() === false);
    const here = barrier ? undefined : statIn(root, path);
    const within = here?.isDirectory() ? (await contentsOf(root, [path], { whole: true })).files : [];
    const isTaken = after && !before && here && !here.isDirectory() && stays(path);
    inTheWay.push(...(isTaken ? [path] : barrier ? [barrier] : within).filter(stays).slice(0, 10));

    const nearest = barrier ? dirname(barrier) : way.findLast((folder) => statIn(root, folder));
    if (!isAllowed(`${root}/${nearest}`, fs.constants.W_OK)) forbidden.push(path);
  }
  if (inTheWay.length) return { why: "in the way", paths: [...new Set(inTheWay)] };
  return forbidden.length ? { why: "forbidden", paths: forbidden } : undefined;
}

/** Writes the new files into a folder from which they can be moved in, and returns it. */
async function stageFiles(store: Store, root: string, changes: Change[]): Promise<string> {
  const workTree = join(stageOf(root), "new");
  fs.rmSync(workTree, { recursive: true, force: true });
  fs.mkdirSync(workTree, { recursive: true });
  const tree = await treeOf(store, afters(changes));
  await withIndex(store, EMPTY_TREE, (index) => store.git(["read-tree", "--reset", "-u", tree], { index, workTree }));
  return workTree;
}
