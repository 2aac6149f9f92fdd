import { join, relative, resolve, sep } from "node:path";
import { textAt } from "./disk.ts";
import { ancestorsOf, statOf } from "./real-path.ts";

/** The git repository that holds a workspace. */
export interface Repository {
  top: string;
  gitFolder: string;
  /** The folder with the objects; it differs from `gitFolder` in a linked worktree. */
  commonFolder: string;
  /** The path from `top` to the workspace, ending in a slash unless it is empty. */
  prefix: string;
}

export function findRepository(root: string): Repository | undefined {
  for (const top of [root, ...ancestorsOf(root)]) {
    const gitFolder = resolve(top, /^gitdir: (.+)/.exec(textAt(join(top, ".git")))?.[1] ?? ".git");
    if (!statOf(join(gitFolder, "HEAD"))) continue;
    const commonFolder = resolve(gitFolder, textAt(join(gitFolder, "commondir")).trim());
    return { top, gitFolder, commonFolder, prefix: top === root ? "" : `${relative(top, root).split(sep).join("/")}/` };
  }
  return undefined;
}
