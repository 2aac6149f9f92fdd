import type { Ignore } from "ignore";
import { textAt } from "./disk.ts";
import { type IgnoreRules, matcherOf, patternsFrom } from "./ignore-rules.ts";
import { type Entry, list } from "./listing.ts";
import { paced } from "./pace.ts";
import { isGit, isRecords } from "./protected-names.ts";

export interface Walked {
  files: string[];
  links: string[];
}

interface Folder {
  /** From the root, with a final slash. The root's is empty. */
  path: string;
  /** The rules of the folders above this one. */
  outerMatcher?: Ignore;
}

/**
 * Lists what the rules don't hide, outside `.git` and `.wavework`, following no link.
 * `within`, a folder's path with a final slash, limits the walk to that folder.
 */
export async function walk(root: string, rules: IgnoreRules, within = ""): Promise<Walked> {
  const { prefix, inherited } = rules;
  const walked: Walked = { files: [], links: [] };
  const queue: Folder[] = [{ path: "", outerMatcher: inherited.length > 0 ? matcherOf(inherited) : undefined }];

  function visitFolder({ path, outerMatcher }: Folder): void {
    const entries = list(`${root}/${path}`) ?? [];
    const ignoreText = rules.none ? undefined : readIgnoreFile(`${root}/${path}`, entries);
    const matcher = ignoreText ? matcherOf(patternsFrom(ignoreText, prefix + path), outerMatcher) : outerMatcher;
    for (const entry of entries) visitEntry(entry, path, matcher);
  }

  function visitEntry(entry: Entry, folder: string, matcher: Ignore | undefined): void {
    if (isGit(entry.name) || isRecords(entry.name)) return;
    const path = folder + entry.name + (entry.isDirectory() ? "/" : "");
    const isWanted = path.startsWith(within) || (entry.isDirectory() && within.startsWith(path));
    if (!isWanted || matcher?.ignores(prefix + path)) return;
    if (entry.isDirectory()) queue.push({ path, outerMatcher: matcher });
    else if (entry.isFile()) walked.files.push(path);
    else if (entry.isSymbolicLink()) walked.links.push(path);
  }

  await paced(queue, visitFolder);
  return walked;
}

function readIgnoreFile(folder: string, entries: Entry[]): string | undefined {
  return entries.some(({ name }) => name === ".gitignore") ? textAt(`${folder}.gitignore`) : undefined;
}
