// The files of a workspace that are outside the run's tree: mostly the ignored ones.

import { basename } from "node:path";
import { isUnder, memberAbove } from "../files/path-set.ts";
import { isEnvFile } from "../files/protected-names.ts";
import type { Branch } from "../journal/trees.ts";

export interface Outside {
  /** Each stands for itself and all under it. The value is the folder that holds it: the workspace, or an install. */
  roots: Map<string, string>;
  /** Untracked files that are not ignored, and were left out of the tree only for their size. Changes to them count. */
  large: Set<string>;
  /** The paths that no checkout may hold: the user's credentials, where the workspace is their home, and hidden files. */
  withheld: Set<string>;
  /** Present if the run lands on a branch, where none of these files can. */
  branch?: Branch;
  /** When the workspace was read, in milliseconds since 1970. */
  readAt: number;
}

/** The folder that holds a path, if the path is outside the tree. */
export function sourceOf({ roots }: Outside, path: string): string | undefined {
  const root = memberAbove(roots, path);
  return root === undefined ? undefined : roots.get(root);
}

/** A checkout doesn't have the user's content of such a path, so what a command puts there is dropped. */
export const isSecret = ({ withheld }: Outside, path: string): boolean =>
  isEnvFile(basename(path)) || isUnder(withheld, path);

/** Puts what writers have installed in the place of the workspace's own. */
export function withInstalled(outside: Outside, installed: Map<string, string>): Outside {
  if (!installed.size) return outside;
  const rest = [...outside.roots].filter(([root]) => memberAbove(installed, root) === undefined);
  return { ...outside, roots: new Map([...rest, ...installed]) };
}
