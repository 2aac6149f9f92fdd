// Changes the user's files: all of them or none, and each by a three-way merge with what it then holds.
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { contentsOf, statIn } from "../checkout/disk-walk.ts";
import { onDisk } from "../files/listing.ts";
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
import { carryOut, type Step, signatureOf, stageOf, whileNoOtherLanding } from "./plan.ts";

/** One change to make. `apply` is given a tree of the workspace's files at `paths`, and perhaps others. */
export interface Patch {
  paths: string[];
  apply(tree: string): Promise<Merged>;
}

/** Why nothing was written. */
export interface Blocked {
  /** The user's own edits to these files, or files of theirs at these paths, are in the way. */
  conflicts: string[];
  /** These cannot be read, or their folders cannot be written. */
  forbidden: string[];
}

const TRIES = 3;

export async function patchBetween(store: Store, from: string, to: string): Promise<Patch> {
  const changes = await changesBetween(store, from, to);
  const [before, after] = await Promise.all([treeOf(store, befores(changes)), treeOf(store, afters(changes))]);
  return { paths: pathsOf(changes), apply: (tree) => applyChanges(store, before, after, tree) };
}

/** `announce` is called just before the first file changes, with trees of the files before and after. Both are kept by then. */
export function writeChanges(
  store: Store,
  root: string,
  patches: Patch[],
  announce: (before: string, after: string) => void,
): Promise<Blocked | undefined> {
  const paths = [...new Set(patches.flatMap((patch) => patch.paths))];
  return whileNoOtherLanding(root, async () => {
    const forbidden = paths.filter(
      (path) => statIn(root, path)?.isFile() && !isAllowed(`${root}/${path}`, fs.constants.R_OK),
    );
    if (forbidden.length) return { conflicts: [], forbidden };

    for (let tries = 1; ; tries++) {
      const signatures = new Map(paths.map((path) => [path, signatureOf(root, path)]));
      const before = await readFiles(store, root, paths);
      const { tree: after, conflicts } = await applyAll(patches, before);
      if (conflicts.length) return { conflicts, forbidden: [] };
      const changes = await changesBetween(store, before, after);
      const blocked = await obstaclesTo(root, changes);
      if (blocked) return blocked;
      await Promise.all([
        keepBothSides(store, EMPTY_TREE, before),
        keepBothSides(store, EMPTY_TREE, after),
        stageFiles(store, root, changes),
      ]);

      const { postGuard } = await import("./guard.ts");
      // From here to the last file nothing is awaited, so an edit has next to no time to slip in.
      const moving = paths.filter((path) => signatureOf(root, path) !== signatures.get(path));
      if (moving.length && tries < TRIES) continue;
      if (moving.length) return { conflicts: moving, forbidden: [] };
      announce(before, after);
      const dismiss = postGuard(root);
      try {
        carryOut(root, stepsFor(changes, signatures));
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

function stepsFor(changes: Change[], signatures: Map<string, string | undefined>): Step[] {
  const steps = changes.map(({ path, before, after }) => ({
    path,
    expected: before && signatures.get(path),
    removes: !after,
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
  const blocked: Blocked = { conflicts: [], forbidden: [] };
  for (const { path, before, after } of changes) {
    const way = ancestorsOf(path).reverse();
    const barrier = way.find((folder) => statIn(root, folder)?.isDirectory() === false);
    const here = barrier ? undefined : statIn(root, path);
    const within = here?.isDirectory() ? (await contentsOf(root, [path], { whole: true })).files : [];
    const isTaken = after && !before && here && !here.isDirectory() && stays(path);
    if (isTaken || (barrier && stays(barrier)) || within.some(stays)) blocked.conflicts.push(path);

    const nearest = barrier ? dirname(barrier) : way.findLast((folder) => statIn(root, folder));
    if (!isAllowed(`${root}/${nearest}`, fs.constants.W_OK)) blocked.forbidden.push(path);
  }
  return blocked.conflicts.length || blocked.forbidden.length ? blocked : undefined;
}

async function stageFiles(store: Store, root: string, changes: Change[]): Promise<void> {
  const workTree = join(stageOf(root), "new");
  fs.rmSync(workTree, { recursive: true, force: true });
  fs.mkdirSync(workTree, { recursive: true });
  const tree = await treeOf(store, afters(changes));
  await withIndex(store, EMPTY_TREE, (index) => store.git(["read-tree", "--reset", "-u", tree], { index, workTree }));
  for (const change of changes) if (change.after) keepRights(root, workTree, change);
}

/** Git knows only whether a file can be run. Its other rights, and its owner, stay as they were. */
function keepRights(root: string, workTree: string, { path, before, after }: Change): void {
  const staged = onDisk(`${workTree}/${path}`);
  const old = before && statIn(root, path);
  const owner = old ?? fs.statSync(root);
  if (process.getuid?.() === 0) fs.lchownSync(staged, owner.uid, owner.gid);
  if (!old?.isFile() || !statIn(workTree, path)?.isFile()) return;
  const mayRun = after?.mode === "100755" ? (old.mode & 0o444) >> 2 : 0;
  fs.chmodSync(staged, before?.mode === after?.mode ? old.mode : (old.mode & ~0o111) | mayRun);
}
