import { basename, isAbsolute, posix } from "node:path";
import { matchInTime } from "@wavework/sdk";
import picomatch from "picomatch";
import { type IgnoreRules, rulesFor } from "./ignore-rules.ts";
import { checkReadable, locate } from "./locate.ts";
import { isEnvFile } from "./protected-names.ts";
import { statOf } from "./real-path.ts";
import { walk } from "./walk.ts";

const NO_RULES: IgnoreRules = { prefix: "", inherited: [], none: true };

/** A folder to list or search. */
export interface Listed {
  root: string;
  /** By default, those of the repository that holds `root`. */
  rules?: IgnoreRules;
  /** The real paths of files to leave out. */
  hidden?: string[];
  /** For a checkout: the files under a folder that it has but that lie elsewhere on disk, and where. */
  elsewhere?(within: string, options: { ignored: boolean }): Promise<Map<string, string>>;
}

/** The files under `within` that tools may read, sorted, each with its place on disk. */
async function readableFiles(listed: Listed, within: string, { ignored = false } = {}): Promise<[string, string][]> {
  const { root, rules = rulesFor(root), hidden } = listed;
  const { files, links } = await walk(root, ignored ? NO_RULES : rules, within);
  const own = [...files, ...links.filter((path) => leadsToReadableFile(listed, path))];
  const found = new Map(await listed.elsewhere?.(within, { ignored }));
  for (const path of own) if (!hidden?.includes(`${root}/${path}`)) found.set(path, `${root}/${path}`);
  return [...found].filter(([path]) => !isEnvFile(basename(path))).sort(([a], [b]) => (a < b ? -1 : 1));
}

/** The files under a folder that was named. If it is ignored as a whole, it was named on purpose. */
export async function filesInFolder(listed: Listed, folder: string): Promise<[string, string][]> {
  const within = folder && `${folder}/`;
  const shown = await readableFiles(listed, within);
  return shown.length ? shown : readableFiles(listed, within, { ignored: true });
}

function leadsToReadableFile({ root, hidden }: Listed, path: string): boolean {
  try {
    const location = locate(root, path, hidden);
    checkReadable(location);
    return statOf(location.real)?.isFile() ?? false;
  } catch {
    return false;
  }
}

export const glob = async (listed: Listed, pattern: string): Promise<string[]> =>
  (await matchingFiles(listed, pattern)).map(([path]) => path);

/** The files of a `for_each`: those that `.gitignore` hides are left out, unless only they match. */
export async function matchItems(listed: Listed, pattern: string): Promise<string[]> {
  const shown = await glob(listed, pattern);
  // A pattern that starts in any folder would otherwise reach into node_modules.
  if (shown.length || /^(\.\/)*\*.*\//.test(pattern)) return shown;
  return (await matchingFiles(listed, pattern, { ignored: true })).map(([path]) => path);
}

/** A pattern's test of a path, and the folder under which all its matches lie. */
export function matcherFor(root: string, given: string): { matches(path: string): boolean; within: string } {
  const pattern = posix.normalize(given.startsWith(`${root}/`) ? given.slice(root.length + 1) : given);
  if (isAbsolute(pattern) || pattern.split("/")[0] === "..") throw new Error(`${given} is outside the workspace`);
  // Parentheses are common in folder names, and as a group they are of use only in an extglob.
  const literal = /[@?!+*]\(/.test(pattern) ? pattern : pattern.replace(/(?<!\\)[()]/g, "\\$&");
  const matches = picomatch(literal, { dot: true });
  const within = /^(?:[^/*?[{(!\\]+\/)*/.exec(pattern)?.[0] ?? "";
  return { matches, within };
}

export async function matchingFiles(
  listed: Listed,
  given: string,
  options = { ignored: false },
): Promise<[string, string][]> {
  const { matches, within } = matcherFor(listed.root, given);
  const files = await readableFiles(listed, within, options);
  return matchInTime(() => files.filter(([path]) => matches(path)));
}
