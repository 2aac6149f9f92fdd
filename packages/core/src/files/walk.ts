import { textAt } from "./disk.ts";
import { type IgnoreRules, matcherOf, patternsFrom } from "./ignore-rules.ts";
import { list } from "./listing.ts";
import { paced } from "./pace.ts";
import { isGit, isRecords } from "./protected-names.ts";

export interface Walked {
  files: string[];
  links: string[];
  /** The `.gitignore` files that applied, as `IgnoreRules.frozen` takes them. */
  ignoreFiles: Record<string, string>;
}

/**
 * Lists what the rules don't hide, outside `.git` and `.wavework`, following no link.
 * `within`, a folder's path with a final slash, limits the walk to that folder.
 */
export async function walk(root: string, { prefix, inherited, frozen }: IgnoreRules, within = ""): Promise<Walked> {
  const walked: Walked = { files: [], links: [], ignoreFiles: {} };
  const queue = [{ folder: "", outer: inherited.length > 0 ? matcherOf(inherited) : undefined }];
  await paced(queue, ({ folder, outer }) => {
    const entries = list(`${root}/${folder}`) ?? [];
    const present = !frozen && entries.some(({ name }) => name === ".gitignore");
    const text = present ? textAt(`${root}/${folder}.gitignore`) : frozen?.[folder];
    if (text) walked.ignoreFiles[folder] = text;
    const matcher = text ? matcherOf(patternsFrom(text, prefix + folder), outer) : outer;
    for (const entry of entries) {
      if (isGit(entry.name) || isRecords(entry.name)) continue;
      const path = folder + entry.name + (entry.isDirectory() ? "/" : "");
      if (!path.startsWith(within) && !(entry.isDirectory() && within.startsWith(path))) continue;
      if (matcher?.ignores(prefix + path)) continue;
      if (entry.isDirectory()) queue.push({ folder: path, outer: matcher });
      else if (entry.isFile()) walked.files.push(path);
      else if (entry.isSymbolicLink()) walked.links.push(path);
    }
  });
  return walked;
}
