// What a reading of the workspace leaves outside its tree.

import { writeFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { textAt } from "../files/disk.ts";
import { patternsFrom, patternsWithin, rulesFor } from "../files/ignore-rules.ts";
import { isUnder } from "../files/path-set.ts";
import { isRecords } from "../files/protected-names.ts";
import { isWithin } from "../files/real-path.ts";
import { globalPatterns } from "../git/global-ignore.ts";
import type { Store } from "../git/store.ts";
import { privatePathsOf } from "../sandbox/sandbox-view.ts";
import type { Env } from "../spec/secrets.ts";
import type { Outside } from "./outside.ts";
import { isLeftOutOfCheckouts } from "./tool-folders.ts";

/** Gives the store the patterns by which git ignores files in the workspace. */
export function openIgnored(store: Store, root: string, env: Env, hidden: string[] = []) {
  const withheld = new Set(
    [...privatePathsOf(env), ...hidden].filter((path) => isWithin(root, path)).map((path) => relative(root, path)),
  );
  const isPrivate = (path: string) => path.split("/").some(isRecords) || isUnder(withheld, path);
  const inherited = [...globalPatterns(env), ...patternsWithin(rulesFor(root))];
  const setExcluded = (patterns: string[]) => writeFileSync(join(store.folder, "info/exclude"), patterns.join("\n"));
  setExcluded(inherited);

  return {
    /** Whether no checkout may have this path at all. */
    isPrivate,
    outsideOf(paths: string[], rest: Pick<Outside, "large" | "readAt">): Outside {
      const roots = paths.filter((path) => !isPrivate(path) && !isLeftOutOfCheckouts(path));
      setExcluded([...inherited, ...roots.flatMap((path) => ownPatternsOf(root, path))]);
      return { roots: new Map(roots.map((path) => [path, root])), withheld, ...rest };
    },
  };
}

/** A folder such as `.venv` may be ignored by a `.gitignore` of its own, which git would not find in a checkout. */
function ownPatternsOf(root: string, path: string): string[] {
  const folder = basename(path) === ".gitignore" ? dirname(path) : path;
  return patternsFrom(textAt(join(root, folder, ".gitignore")), folder === "." ? "" : `${folder}/`);
}
