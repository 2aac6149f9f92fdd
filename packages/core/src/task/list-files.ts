import { basename, posix } from "node:path";
import type { Json } from "@wavework/sdk";
import { changesOf } from "../journal/changes.ts";
import type { Job } from "./flow.ts";
import { filesForReaders } from "./site.ts";

export interface Listing {
  items: Json[];
  /** Each item's path and text, when the run could change them. */
  files?: [string, string][];
}

/**
 * The files of a `for_each`. A resumed run reads them again, but doesn't take its own work for news: a file that
 * it has changed since keeps the text that it had, and one that it made is no new item.
 */
export async function listFiles({ flow, id, after, task }: Job, pattern: string, most: number): Promise<Listing> {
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
  const found = (await workspace.match(pattern)).filter((path) => !own.has(path) || known.has(path));
  const paths = [...new Set([...found, ...kept.keys()])].sort().slice(0, most + 1);
  if (!paths.length) journal.emit({ type: "notice", task: id, text: `${id}: no file matches ${pattern}` });

  const reader = workspace.visit({ task: id, writer: false, seen: new Map() });
  const files: [string, string][] = [];
  for (const path of paths) files.push([path, kept.get(path) ?? (await reader.read(path)).replace(/^\ufeff/, "")]);
  const mayChange = host.hasWriter || task.save || [...flow.graph.tasks.values()].some(({ save }) => save);
  return {
    items: files.map(([path, text]) => ({ path, name: basename(path), text })),
    files: mayChange ? files : undefined,
  };
}
