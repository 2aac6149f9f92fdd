// A short map of the files, so that a planner need not send someone to look.

import type { Specialist } from "../graph/task.ts";
import { surelyWrites, toolUses } from "../graph/traits.ts";
import type { Flow } from "../task/flow.ts";
import { readerFor } from "../task/reader.ts";
import { filesForReaders } from "../task/site.ts";
import { gist, quote } from "../text/quote.ts";

const MOST_LINES = 120;

/** Only for a team that can read the files itself, since their names go to the supervisor's provider. */
export async function quoteFileMap(flow: Flow): Promise<string | undefined> {
  const { registry, supervisor } = flow.program;
  const usesFiles = (specialist: Specialist) =>
    surelyWrites(registry, specialist) || specialist.tools.some((tool) => toolUses(registry, tool, "files"));
  if (!supervisor?.specialists.some(usesFiles)) return undefined;
  const files = readerFor(await filesForReaders(flow), "plan");
  const paths = await files.glob("**").catch(() => []);
  if (!paths.length) return undefined;
  return `The workspace's files, with larger folders summed up:\n${quote("files", fileMap(paths).join("\n"))}`;
}

/** A file, or a folder with all the files under it. */
interface Entry {
  name: string;
  paths: string[];
}

/** Opens the shallowest folders first, and of those the largest, for as long as the lines last. */
export function fileMap(paths: string[]): string[] {
  const top = entriesIn({ name: "", paths });
  const entries = new Set(top.toSorted(largestFirst).slice(0, MOST_LINES));
  const more = top.length - entries.size;
  for (let level = [...entries]; level.length; ) {
    level = level
      .filter(isFolder)
      .sort(largestFirst)
      .flatMap((folder) => {
        const inside = entriesIn(folder);
        if (entries.size + inside.length - 1 > MOST_LINES) return [];
        entries.delete(folder);
        for (const entry of inside) entries.add(entry);
        return inside;
      });
  }
  const lines = [...entries].map(
    (entry) => gist(entry.name, 200) + (isFolder(entry) ? ` (${entry.paths.length} files)` : ""),
  );
  return [...lines.sort(), ...(more ? [`and ${more} more`] : [])];
}

const isFolder = ({ name }: Entry): boolean => name.endsWith("/");

/** Hidden folders hold settings, which a plan seldom needs. */
const largestFirst = (a: Entry, b: Entry): number =>
  Number(a.name.startsWith(".")) - Number(b.name.startsWith(".")) || b.paths.length - a.paths.length;

function entriesIn({ name: folder, paths }: Entry): Entry[] {
  const byName = new Map<string, Entry>();
  for (const path of paths) {
    const name = path.slice(0, path.indexOf("/", folder.length) + 1) || path;
    const entry = byName.get(name) ?? { name, paths: [] };
    entry.paths.push(path);
    byName.set(name, entry);
  }
  return [...byName.values()];
}
