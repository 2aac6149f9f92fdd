// What commands have done in a checkout besides changing the tree's files.
import { list } from "../files/listing.ts";
import { paced } from "../files/pace.ts";
import { isUnder, memberAbove } from "../files/path-set.ts";
import { listOthers, presentIn } from "../git/snapshot.ts";
import { contentsOf, signatureIn, statIn } from "./disk-walk.ts";
import { type Holding, missingIn } from "./holding.ts";
import { isSecret, sourceOf } from "./outside.ts";
import { isCache } from "./tool-folders.ts";

export interface Leftovers {
  /** The signature of each file that was made or changed. */
  written: Map<string, string | undefined>;
  /** The outside paths that are gone. A folder stands for its contents. */
  missing: Set<string>;
  emptyFolders: string[];
  /** The outermost paths, outside the tree, that hold all of those. */
  roots: string[];
}

const NO_LEFTOVERS: Leftovers = { written: new Map(), missing: new Set(), emptyFolders: [], roots: [] };

/** Changes to `.env` files, credentials and caches are left out, since they are dropped. */
export async function leftoversIn(holding: Holding): Promise<Leftovers> {
  const { folder, workshop, outside, deleted } = holding;
  if (!folder.hasIgnoredFiles) return NO_LEFTOVERS;
  const { files } = folder.placement;
  const [others, gone] = await Promise.all([listOthers(workshop.store, folder.site), missingIn(holding)]);
  const contents = await folder.underlay.listTouched(others);

  const counts = (path: string) => !isSecret(outside, path) && !isCache(path);
  const written: Leftovers["written"] = new Map();
  await paced(contents.files, (path) => {
    if (counts(path)) written.set(path, signatureIn(files, path));
  });
  const deletedBefore = new Set(deleted);
  const missing = new Set([...gone].filter((path) => !deletedBefore.has(path) && counts(path)));
  const isNew = (path: string) => !statIn(sourceOf(outside, path) ?? workshop.options.root, path);
  const emptyFolders = contents.folders.filter(
    (path) => counts(path) && isNew(path) && !list(`${files}/${path}`)?.length,
  );

  const own = new Set(others);
  const rootOf = (path: string) => memberAbove(outside.roots, path) ?? memberAbove(own, path) ?? path;
  return { written, missing, emptyFolders, roots: [...new Set([...written.keys(), ...missing].map(rootOf))].sort() };
}

/** The files that have been written between two looks, and those of the workspace that have been removed. */
export async function changedSince(holding: Holding, before: Leftovers | undefined, now: Leftovers) {
  return {
    written: [...now.written].flatMap(([path, signature]) => (before?.written.get(path) === signature ? [] : [path])),
    removed: await filesBehind(holding, new Set([...now.missing].filter((path) => !before?.missing.has(path)))),
  };
}

/** The files of the workspace, outside the tree, that these missing paths stand for. */
async function filesBehind({ outside, workshop, folder }: Holding, missing: Set<string>): Promise<string[]> {
  const { root } = workshop.options;
  const paths = [
    ...[...missing].filter((path) => isUnder(outside.roots, path)),
    ...[...outside.roots.keys()].filter((path) => isUnder(missing, path)),
  ];
  const isPresent = presentIn(folder.placement.files);
  const { files } = await contentsOf(root, new Set(paths));
  return files.filter((path) => !isPresent(path) && !isSecret(outside, path));
}
