// Walking a folder that a command may have changed in any way. Nothing here follows a link.
import type { Stats } from "node:fs";
import { dirname } from "node:path";
import { list, onDisk } from "../files/listing.ts";
import { paced } from "../files/pace.ts";
import { isGit, isRecords } from "../files/protected-names.ts";
import { statOf } from "../files/real-path.ts";

export const statIn = (root: string, path: string) => statOf(onDisk(`${root}/${path}`));

/** Whether nothing but folders, or nothing at all, stands on the way to a path. */
export function hasClearWay(root: string, path: string): boolean {
  const parent = dirname(path);
  return parent === "." || (hasClearWay(root, parent) && (statIn(root, parent)?.isDirectory() ?? true));
}

export interface Contents {
  /** Links too. */
  files: string[];
  /** Each comes before those inside it. */
  folders: string[];
}

/** All that is at or under these paths. `.git` and `.wavework` are left out unless `whole` is set. */
export async function contentsOf(root: string, paths: Iterable<string>, { whole = false } = {}): Promise<Contents> {
  const contents: Contents = { files: [], folders: [] };
  function add(path: string, kind?: { isDirectory(): boolean; isFile(): boolean; isSymbolicLink(): boolean }): void {
    const name = path.slice(path.lastIndexOf("/") + 1);
    if (!kind || (!whole && (isGit(name) || isRecords(name)))) return;
    if (kind.isDirectory()) contents.folders.push(path);
    else if (kind.isFile() || kind.isSymbolicLink()) contents.files.push(path);
  }
  for (const path of paths) if (hasClearWay(root, path)) add(path, statIn(root, path));
  await paced(contents.folders, (folder) => {
    for (const entry of list(`${root}/${folder}`) ?? []) add(`${folder}/${entry.name}`, entry);
  });
  return contents;
}

/** Differs after any write to the file, since no program can set a change time back. */
export function signatureIn(root: string, path: string): string | undefined {
  const stat = statIn(root, path);
  return stat && `${stat.ctimeMs} ${stat.mtimeMs} ${stat.size}`;
}

/** For a file of the user's. The change time is left out, since a checkout's hard link changes it too. */
export function identityOfFile(root: string, path: string): string | undefined {
  return identityOf(hasClearWay(root, path) ? statIn(root, path) : undefined);
}

export const identityOf = (stat?: Stats): string | undefined =>
  stat && !stat.isDirectory() ? `${stat.ino} ${stat.mtimeMs} ${stat.size} ${stat.mode}` : undefined;
