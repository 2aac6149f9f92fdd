// Git knows only whether a file can be run. Its other rights, and its owner, stay as they were.
import * as fs from "node:fs";
import { hasClearWay, statIn } from "../checkout/disk-walk.ts";
import { onDisk } from "../files/listing.ts";
import { ancestorsOf } from "../files/real-path.ts";
import type { Change } from "../git/trees.ts";

/** The modes of files and folders that not everyone may read, by path. */
export type Rights = Record<string, number>;

/** The rights of what these changes may remove, so that an undo doesn't bring a private key back for all to read. */
export function rightsLostBy(root: string, changes: Change[]): Rights {
  const removed = changes.flatMap(({ path, after }) => (after ? [] : [path, ...ancestorsOf(path).slice(0, -1)]));
  const modes = [...new Set(removed)].map((path): [string, number] => [
    path,
    (statIn(root, path)?.mode ?? 0o777) & 0o777,
  ]);
  return Object.fromEntries(modes.filter(([, mode]) => !(mode & 0o004)));
}

/** Gives the files in `stage` their rights. A moved file takes its own from `lost`, and one that comes back from `known`. */
export function keepRights(
  root: string,
  stage: string,
  changes: Change[],
  rights: { lost: Rights; known: Rights },
): void {
  const lost = new Map(Object.entries(rights.lost));
  const moved = new Map(
    changes.flatMap(({ path, before, after }) => (!after && lost.has(path) ? [[before?.id, lost.get(path)]] : [])),
  );
  const earlier = new Map(Object.entries(rights.known));
  for (const { path, before, after } of changes) {
    if (!after) continue;
    const staged = onDisk(`${stage}/${path}`);
    const old = before && statIn(root, path);
    const owner = old ?? fs.statSync(root);
    if (process.getuid?.() === 0) fs.lchownSync(staged, owner.uid, owner.gid);
    const mode = old?.isFile() ? old.mode : (earlier.get(path) ?? moved.get(after.id));
    if (mode === undefined || !statIn(stage, path)?.isFile()) continue;
    const mayRun = after.mode === "100755" ? (mode & 0o444) >> 2 : 0;
    fs.chmodSync(staged, Boolean(mode & 0o100) === Boolean(mayRun) ? mode : (mode & ~0o111) | mayRun);
  }
}

/** Makes the private folders that are to come back, before any file is in them. */
export function makePrivateFolders(root: string, changes: Change[], known: Rights): void {
  const needed = new Set(changes.flatMap(({ path, after }) => (after ? ancestorsOf(path) : [])));
  for (const [path, mode] of Object.entries(known).sort()) {
    if (!needed.has(path) || statIn(root, path) || !hasClearWay(root, path)) continue;
    fs.mkdirSync(onDisk(`${root}/${path}`), { recursive: true });
    fs.chmodSync(onDisk(`${root}/${path}`), mode | 0o700);
  }
}
