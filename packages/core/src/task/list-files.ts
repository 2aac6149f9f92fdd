import { posix } from "node:path";
import type { Json } from "@wavework/sdk";
import { messageOf } from "../diagnostics/diagnostic.ts";
import type { FilePatterns } from "../files/file-items.ts";
import { checkCount } from "../graph/items.ts";
import { changesOf } from "../journal/changes.ts";
import type { Job } from "./flow.ts";
import { readerFor } from "./reader.ts";
import { filesForReaders } from "./site.ts";

export interface Listing {
  items: Json[];
  /** Each item's path, and its text if that was read, when the run could change them. */
  files?: [string, string | null][];
}

/**
 * The files of a `for_each`. A resumed run reads them again, but doesn't take its own work for news: a file that
 * it has changed since keeps the text that it had, and one that it made is no new item.
 */
export async function listFiles(job: Job, patterns: FilePatterns, withText: boolean): Promise<Listing> {
  const { flow, id, after, task } = job;
  const { journal, host } = flow.run;
  const workspace = await filesForReaders(flow);
  const { state } = journal;
  const before = state.tasks.get(id)?.listing;
  const stands = before?.after === after;
  const own = new Set<string>();
  if (before) {
    const saves = (stands ? [...state.tasks.values()] : [state.tasks.get(id)]).flatMap((each) => each?.saved ?? []);
    for (const path of saves) own.add(posix.normalize(path));
    for (const path of stands ? changesOf(state).files : []) own.add(path);
  }

  const kept = new Map(stands ? before.files.filter(([path]) => own.has(path)) : []);
  const known = new Set(before?.files.map(([path]) => path));
  const found = (await workspace.match(patterns.pattern)).filter((path) => !own.has(path) || known.has(path));
  const reader = readerFor(workspace, id);
  const choice = (await import("../files/file-items.ts")).chooseFiles(flow.run.workspace.root, patterns);
  const paths = await choice.among([...found, ...kept.keys()]);
  checkCount(paths.length);
  if (!paths.length) journal.emit({ type: "notice", task: id, text: `${id}: no file matches ${patterns.pattern}` });

  const textOf = async (path: string) =>
    kept.get(path) ?? (await reader.read(path).catch(adviseExclude)).replace(/^\ufeff/, "");
  const files: NonNullable<Listing["files"]> = [];
  for (const path of paths) files.push([path, withText ? await textOf(path) : null]);
  const mayChange = host.hasWriter || task.save || [...flow.graph.tasks.values()].some(({ save }) => save);
  return { items: files.map(([path, text]) => choice.item(path, text)), files: mayChange ? files : undefined };
}

function adviseExclude(error: unknown): never {
  throw new Error(`${messageOf(error)}; the task uses each file's text, so leave this one out with exclude`);
}
