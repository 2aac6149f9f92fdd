// What a checkout holds at one moment. The files in this folder all work on it.
import { isUnder } from "../files/path-set.ts";
import type { Work } from "../journal/trees.ts";
import type { Folder } from "./folder.ts";
import { type Outside, sourceOf } from "./outside.ts";
import type { Workshop } from "./workshop.ts";

/** What a checkout is made from. */
export interface Start {
  work: Work;
  outside: Outside;
  /** The ignored files in the tree that the user's own commands put there. To a writer they are still ignored files. */
  ignored: Set<string>;
  /** The ignored files that the tree has deleted, and the empty folders that it has made. */
  deleted: string[];
  folders: string[];
}

export interface Holding extends Start {
  workshop: Workshop;
  folder: Folder;
  /** The paths that `setup` made or changed. Nothing under them ever lands. */
  setUp: Set<string>;
  /** The outside paths that are gone, if that has been worked out since the last command. */
  missing?: Promise<Set<string>>;
}

export function missingIn(holding: Holding): Promise<Set<string>> {
  const { folder, deleted } = holding;
  if (!folder.isFurnished) return Promise.resolve(new Set(deleted));
  holding.missing ??= folder.underlay.listMissing().then((paths) => new Set(paths));
  return holding.missing;
}

/** Whether a path was installed, by `setup` or by a writer. */
export function isInstalled({ setUp, outside, workshop: { options } }: Holding, path: string): boolean {
  return isUnder(setUp, path) || (sourceOf(outside, path) ?? options.root) !== options.root;
}
