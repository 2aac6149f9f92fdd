// Where compiled code is kept. It is run as it is found, so no one but the user may be able to put it there.
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { ancestorsOf, isWithin, realPath, statOf } from "../files/real-path.ts";
import type { Env } from "../spec/secrets.ts";

/** One for each installation and version of Node. */
const FOLDERS_KEPT = 8;
const OWN_NAME = /^v\d.*-[\da-f]+$/;
const WRITABLE_BY_OTHERS = 0o022;
const STICKY = 0o1000;

/** The places for the code cache in an environment. The first is the one that is used. */
export const codeCachesOf = ({ XDG_CACHE_HOME, HOME }: Env): string[] =>
  [XDG_CACHE_HOME, HOME && join(HOME, ".cache")].flatMap((base) =>
    base && isAbsolute(base) ? join(base, "wavework/code") : [],
  );

/** Makes a folder in the code cache, and returns its path if it is safe to use. */
export function openCacheFolder(name: string): string | undefined {
  const [cache] = codeCachesOf(process.env);
  if (!cache || process.env.NODE_DISABLE_COMPILE_CACHE) return undefined;
  try {
    const folder = join(realPath(cache), name);
    if (isInProject(cache) || isInProject(folder) || !ancestorsOf(folder).every(isSafeAbove)) return undefined;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    // Someone else may have been quicker to make a folder that was missing.
    return isPrivate(folder) && ancestorsOf(folder).every(isSafeAbove) ? folder : undefined;
  } catch {
    return undefined;
  }
}

/** A project's files may come from anyone, and CI jobs often keep their caches among them. */
function isInProject(path: string): boolean {
  const project = process.cwd();
  return project !== "/" && isWithin(project, path);
}

function isPrivate(folder: string): boolean {
  const stats = statOf(folder);
  return stats !== undefined && stats.uid === process.getuid?.() && !(stats.mode & WRITABLE_BY_OTHERS);
}

/** Whether no other user can replace what is in a folder. In a sticky one, such as /tmp, they can only add to it. */
function isSafeAbove(folder: string): boolean {
  const stats = statOf(folder);
  if (!stats) return true;
  const hasSafeOwner = stats.uid === 0 || stats.uid === process.getuid?.();
  return hasSafeOwner && (!(stats.mode & WRITABLE_BY_OTHERS) || Boolean(stats.mode & STICKY));
}

/** Removes the folders beside `current` that were last added to longest ago. */
export function removeOldFolders(current: string): void {
  const cache = dirname(current);
  const others = readdirSync(cache)
    .filter((name) => OWN_NAME.test(name))
    .map((name) => join(cache, name))
    .filter((path) => path !== current)
    .map((path) => ({ path, changedAt: statOf(path)?.mtimeMs ?? 0 }))
    .sort((a, b) => b.changedAt - a.changedAt);
  for (const { path } of others.slice(FOLDERS_KEPT - 1)) rmSync(path, { recursive: true, force: true });
}
