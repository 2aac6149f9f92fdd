// Git follows a remote's relative path from the top of the worktree, so from a temporary one it leads nowhere.

import type { Env } from "../spec/secrets.ts";
import { asUser, repositoryOf } from "./branches.ts";
import { fieldsOf } from "./run-git.ts";
import type { Store } from "./store.ts";

/** A colon before any slash makes it a URL, and `.` is the repository itself from any worktree. */
const isRelativePath = (url: string): boolean => !/^([/~]|[^/]*:|\.?$)/.test(url);

/** The distinct values of the user's git settings whose keys match. */
async function settingsLike(store: Store, keys: string): Promise<string[]> {
  const found = await asUser(store)(["config", "-z", "--get-regexp", keys], { allow: [1] });
  return [...new Set(fieldsOf(found).map((entry) => entry.slice(entry.indexOf("\n") + 1)))];
}

/** `env`, with git settings that make those paths start from the user's own folder. */
export async function withRelativeRemotes(store: Store, env: Env): Promise<Env> {
  const [urls, shortNames] = await Promise.all([
    settingsLike(store, "^remote\\..*\\.(push)?url$"),
    settingsLike(store, "^url\\..*\\.(push)?insteadof$"),
  ]);
  const isPath = (url: string) => isRelativePath(url) && !shortNames.some((name) => url.startsWith(name));
  // `insteadOf` rewrites every URL that starts with its value, so a folder named `git` would capture `git@host:path`.
  const capturesOther = (path: string) => urls.some((url) => url.startsWith(path) && !isPath(url));
  const paths = urls.filter((url) => isPath(url) && !capturesOther(url));

  const result = { ...env };
  let count = Number(env.GIT_CONFIG_COUNT ?? 0);
  for (const path of paths) {
    result[`GIT_CONFIG_KEY_${count}`] = `url.${repositoryOf(store).top}/${path}.insteadOf`;
    result[`GIT_CONFIG_VALUE_${count}`] = path;
    result.GIT_CONFIG_COUNT = String(++count);
  }
  return result;
}
