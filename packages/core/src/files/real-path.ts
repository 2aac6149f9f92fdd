import { lstatSync, readlinkSync, realpathSync, type Stats } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { codeOf } from "../diagnostics/diagnostic.ts";

/** What is at a path, without following a final link. Undefined if nothing can be seen there. */
export function statOf(path: string | Buffer): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Whether `path` is `folder` or lies under it, by whole segments. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** The folders above a path, nearest first. */
export function ancestorsOf(path: string): string[] {
  const found: string[] = [];
  for (let at = path; at !== dirname(at); at = dirname(at)) found.push(dirname(at));
  return found;
}

/** As many links as Linux follows in one path. */
export const MAX_LINKS = 40;

/** Where a path really leads, even if its end doesn't exist yet or is a dangling link. */
export function realPath(path: string): string {
  const missing: string[] = [];
  let at = resolve(path);
  for (let links = 0; links <= MAX_LINKS; ) {
    try {
      return join(realpathSync.native(at), ...missing);
    } catch (error) {
      if (codeOf(error) !== "ENOENT" && codeOf(error) !== "ENOTDIR") throw error;
    }
    if (statOf(at)?.isSymbolicLink()) {
      at = resolve(realpathSync.native(dirname(at)), readlinkSync(at));
      links++;
    } else {
      missing.unshift(basename(at));
      at = dirname(at);
    }
  }
  throw Object.assign(new Error("too many symbolic links"), { code: "ELOOP" });
}

/** The real path of something that exists, as a list of one; otherwise an empty list. */
export function existing(path: string): string[] {
  try {
    return [realpathSync.native(path)];
  } catch {
    return [];
  }
}
