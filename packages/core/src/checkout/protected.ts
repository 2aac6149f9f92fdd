// The paths that no task may change, because Wavework would load or run what is there.
import { basename, dirname, join, relative } from "node:path";
import { withOwnCode } from "../files/locate.ts";
import { isUnder } from "../files/path-set.ts";
import { configKeyOf, isConfigFile, isManifest, isRecords } from "../files/protected-names.ts";
import { ancestorsOf, existing, isWithin, realPath } from "../files/real-path.ts";
import type { WorkspaceOptions } from "../files/workspace-options.ts";
import { readBlobs } from "../git/blobs.ts";
import type { Store } from "../git/store.ts";
import { type Change, type Entry, idsOf, LINK_MODE } from "../git/trees.ts";

/** The files that the run loaded, from the workspace's root: each as it was named, and where that leads. */
export function loadedFiles({ root, sources }: WorkspaceOptions): string[] {
  const inRealFolder = (path: string) => existing(dirname(path)).map((folder) => join(folder, basename(path)));
  const paths = withOwnCode(sources).flatMap((path) => [path, realPath(path), ...inRealFolder(path)]);
  return [...new Set(paths)].filter((path) => isWithin(root, path)).map((path) => relative(root, path));
}

/** Those of the changes that are to a protected path. */
export async function protectedAmong(store: Store, options: WorkspaceOptions, changes: Change[]): Promise<Change[]> {
  const loaded = new Set(loadedFiles(options).map((path) => path.toLowerCase()));
  // A file can be swapped by changing a link on the way to it.
  const onTheWay = new Set([...loaded].flatMap(ancestorsOf));
  const manifests = changes.filter(({ path }) => isManifest(basename(path)));
  const blobs = await readBlobs(store, manifests.flatMap(idsOf));
  const keyIn = (entry?: Entry) => entry && configKeyOf(blobs.get(entry.id)?.toString() ?? "");
  const changesConfig = ({ before, after }: Change) => after?.mode === LINK_MODE || keyIn(before) !== keyIn(after);

  return changes.filter((change) => {
    const path = change.path.toLowerCase();
    if (isUnder(loaded, path) || onTheWay.has(path)) return true;
    return (
      path.split("/").some((name) => isRecords(name) || isConfigFile(name)) ||
      (isManifest(basename(path)) && changesConfig(change))
    );
  });
}
