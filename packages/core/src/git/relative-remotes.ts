// Git follows a remote's relative path from the top of the worktree, so from a temporary one it leads nowhere.

import type { Env } from "../spec/secrets.ts";
import { asUser, repositoryOf } from "./branches.ts";
import { fieldsOf } from "./run-git.ts";
import type { Store } from "./store.ts";

/** A colon before any slash makes it a URL, and `.` is the repository itself from any worktree. */
const isRelativePath = (url: string): boolean => !/^([/~]|[^/]*:|\.?$)/.test(url);

/** `env`, with git settings that make those paths start from the user's own folder. */
export async function withRelativeRemotes(store: Store, env: Env): Promise<Env> {
  const found = await asUser(store)(["config", "-z", "--get-regexp", "^remote\\..*\\.(push)?url$"], { allow: [1] });
  const urls = [...new Set(fieldsOf(found).map((entry) => entry.slice(entry.indexOf("\n") + 1)))];
  // `insteadOf` rewrites every URL that starts with its value, so a folder named `git` would capture `git@host:path`.
  const capturesOther = (path: string) => urls.some((url) => url.startsWith(path) && !isRelativePath(url));
  const paths = urls.filter((url) => isRelativePath(url) && !capturesOther(url));

  const result = { ...env };
  let count = Number(env.GIT_CONFIG_COUNT ?? 0);
  for (const path of paths) {
    result[`GIT_CONFIG_KEY_${count}`] = `url.${repositoryOf(store).top}/${path}.insteadOf`;
    result[`GIT_CONFIG_VALUE_${count}`] = path;
    result.GIT_CONFIG_COUNT = String(++count);
  }
  return result;
}
