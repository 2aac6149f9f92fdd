// What a checkout holds at one moment. Most functions in this folder take it.

import { isUnder, memberAbove } from "../files/path-set.ts";
import type { Work } from "../journal/trees.ts";
import { identityOf, signatureIn, statIn } from "./disk-walk.ts";
import type { Folder } from "./folder.ts";
import type { Outside } from "./outside.ts";
import { packageFolderOf } from "./tool-folders.ts";
import type { Workshop } from "./workshop.ts";

/** What a checkout is made from. */
export interface Start {
  work: Work;
  /** The user's files, with their uncommitted work. */
  base: string;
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
  /** What `setup` has touched: whole folders of packages, and other files with the signatures that it left them with. */
  setUp: { packageFolders: Set<string>; others: Map<string, string | undefined> };
  /** The identities of the workspace's outside files at about the time when the folder was given them. */
  provided?: Promise<Map<string, string | undefined>>;
  /** The outside paths that are gone, if that has been worked out since the last command. */
  missing?: Promise<Set<string>>;
}

export function missingIn(holding: Holding): Promise<Set<string>> {
  const { folder, deleted } = holding;
  if (!folder.hasIgnoredFiles) return Promise.resolve(new Set(deleted));
  holding.missing ??= folder.underlay.listMissing().then((paths) => new Set(paths));
  return holding.missing;
}

export const nothingSetUp = (): Holding["setUp"] => ({ packageFolders: new Set(), others: new Map() });

export function isFromSetup({ setUp: { packageFolders, others }, folder }: Holding, path: string): boolean {
  return (
    isUnder(packageFolders, path) ||
    (others.has(path) && others.get(path) === signatureIn(folder.placement.files, path))
  );
}

/** Whether a path was installed, by `setup` or by a writer. A writer's other ignored files come along with its install. */
export function isInstalled(holding: Holding, path: string): boolean {
  const { roots } = holding.outside;
  const root = memberAbove(roots, path) ?? path;
  const source = roots.get(root);
  const isAdopted = source !== undefined && source !== holding.workshop.options.root;
  return isFromSetup(holding, path) || (isAdopted && packageFolderOf(source, root, path) !== undefined);
}

/** Returns a test of whether a file of the workspace is still the one that the checkout's commands have seen. */
export async function uneditedIn({ workshop, outside, provided }: Holding): Promise<(path: string) => boolean> {
  const identities = await provided;
  return (path) => {
    const stat = statIn(workshop.options.root, path);
    const isNewer = stat && stat.mtimeMs > outside.readAt && stat.mtimeMs <= Date.now() + 1;
    return !identities || (!isNewer && identities.get(path) === identityOf(stat));
  };
}
