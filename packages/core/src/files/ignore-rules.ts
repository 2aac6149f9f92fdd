import { join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { textAt } from "./disk.ts";
import { findRepository } from "./repository.ts";

/** What `.gitignore` files say, as plain data. */
export interface IgnoreRules {
  /** The path from the repository's top, where all patterns start, to the workspace. */
  prefix: string;
  /** The patterns that come from above the workspace. */
  inherited: string[];
  /** The text of each `.gitignore`, by its folder's path with a final slash. Absent: they are read from disk during a walk. */
  frozen?: Record<string, string>;
}

const NOTHING = {};
const made = new WeakMap<object, Map<string, Ignore>>();

/** A matcher in which `patterns` override those of `outer`. It is reused, since it remembers its answers. */
export function matcherOf(patterns: string[], outer?: Ignore): Ignore {
  const siblings = made.get(outer ?? NOTHING) ?? new Map<string, Ignore>();
  made.set(outer ?? NOTHING, siblings);
  const key = patterns.join("\n");
  const matcher =
    siblings.get(key) ??
    ignore({ ignorecase: false, allowRelativePaths: true })
      .add(outer ?? [])
      .add(patterns);
  siblings.set(key, matcher);
  return matcher;
}

/** Rewrites the patterns of the `.gitignore` in `folder` so that they mean the same from the top. */
export function patternsFrom(text: string, folder: string): string[] {
  const lines = text.replace(/^\ufeff/, "").split(/\r?\n/);
  const patterns = lines.filter((line) => line.trim() !== "" && !line.startsWith("#"));
  if (folder === "") return patterns;
  const base = `/${folder.replace(/[\\*?[\]]/g, "\\$&")}`;
  return patterns.map((line) => {
    const negation = line.startsWith("!") ? "!" : "";
    const pattern = line.slice(negation.length);
    const anchored = pattern.trimEnd().slice(0, -1).includes("/");
    return negation + base + (anchored ? pattern.replace(/^\//, "") : `**/${pattern}`);
  });
}

/** The folders on the way to a path, outermost first, each with a final slash. The first is the empty string. */
const foldersAbove = (path: string) => [...path.matchAll(/[^/]+/g)].map(({ index }) => path.slice(0, index));

export function isIgnored({ prefix, inherited, frozen }: IgnoreRules, path: string): boolean {
  const own = foldersAbove(path).flatMap((folder) => patternsFrom(frozen?.[folder] ?? "", prefix + folder));
  return matcherOf([...inherited, ...own]).ignores(prefix + path);
}

export function rulesFor(root: string): IgnoreRules {
  const repository = findRepository(root);
  if (!repository) return { prefix: "", inherited: [] };
  const { top, prefix, commonFolder } = repository;
  const inherited = [
    ...patternsFrom(textAt(join(commonFolder, "info/exclude")), ""),
    ...foldersAbove(prefix).flatMap((folder) => patternsFrom(textAt(join(top, folder, ".gitignore")), folder)),
  ];
  // If the repository ignores the whole workspace, its rules would hide every file, so they are dropped.
  const hidden = prefix !== "" && [prefix, `${prefix}any`].some((path) => matcherOf(inherited).ignores(path));
  return { prefix, inherited: hidden ? [] : inherited };
}
