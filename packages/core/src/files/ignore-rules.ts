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
  /** No `.gitignore` counts. */
  none?: boolean;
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

/** The inherited patterns, rewritten to start at the workspace. Those that cannot match inside it are left out. */
export function patternsWithin({ prefix, inherited }: IgnoreRules): string[] {
  return inherited.flatMap((line) => {
    const negation = line.startsWith("!") ? "!" : "";
    const pattern = line.slice(negation.length);
    if (!pattern.trimEnd().slice(0, -1).includes("/")) return [line];
    const segments = pattern.replace(/^\//, "").split("/");
    for (const folder of prefix.split("/").filter(Boolean)) {
      if (segments[0] === "**") break;
      if (!matcherOf([`/${segments.shift()}`]).ignores(folder)) return [];
    }
    return segments.join("") ? [`${negation}/${segments.join("/")}`] : [];
  });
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
