// Reading a folder's files into an index.
import { dirname } from "node:path";
import { list, onDisk } from "../files/listing.ts";
import { statOf } from "../files/real-path.ts";
import { asFields, fieldsOf } from "./run-git.ts";
import type { Store } from "./store.ts";
import { type Edit, EMPTY_TREE, editIndex, withIndex, writeTree } from "./trees.ts";

/** A folder, and the index that says what it held when it was last read. */
export interface Site {
  workTree: string;
  index: string;
}

const EMPTY_BLOB = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391";

/** The paths in the index that have changed or gone, and those not in it that `.gitignore` doesn't hide. */
export async function listUnstaged(store: Store, site: Site): Promise<{ changed: string[]; added: string[] }> {
  const placeholders: Edit[] = [];
  for (;;) {
    const lines = fieldsOf(
      await store.git(["ls-files", "-z", "-t", "--modified", "--others", "--exclude-standard"], site),
    );
    const tagged = (tag: string) => lines.flatMap((line) => (line.startsWith(tag) ? [line.slice(2)] : []));
    const added = tagged("?");
    // Git enters a submodule or another nested repository only if the index has a file there.
    const nested = added.filter((path) => path.endsWith("/")).map((folder) => `${folder}.wavework-placeholder`);
    const unopened = nested.filter((path) => !placeholders.some(([known]) => known === path));
    if (!unopened.length) {
      await editIndex(
        store,
        site,
        placeholders.map(([path]) => [path, undefined]),
      );
      const changed = tagged("C").filter((path) => !nested.includes(path) && !path.endsWith("/.wavework-placeholder"));
      return { changed, added: added.filter((path) => !path.endsWith("/")) };
    }
    const fresh = unopened.map((path): Edit => [path, { mode: "100644", id: EMPTY_BLOB }]);
    placeholders.push(...fresh);
    await editIndex(store, site, fresh);
  }
}

/** All that is in the folder and not in the index. A folder with nothing in the index stands for its contents. */
export async function listOthers({ git }: Store, site: Site): Promise<string[]> {
  return fieldsOf(await git(["ls-files", "-z", "--others", "--directory"], site)).map((path) =>
    path.replace(/\/$/, ""),
  );
}

/** Returns a test of whether a file or link is at exactly that path, with no link on the way and in that letter case. */
export function presentIn(root: string): (path: string) => boolean {
  const listings = new Map<string, Map<string, "folder" | "file">>();
  function kindOf(path: string): "folder" | "file" | undefined {
    if (path === ".") return "folder";
    const parent = dirname(path);
    if (!listings.has(parent)) {
      const entries = (kindOf(parent) === "folder" && list(`${root}/${parent}`)) || [];
      const usable = entries.filter((entry) => entry.isDirectory() || entry.isFile() || entry.isSymbolicLink());
      listings.set(parent, new Map(usable.map((entry) => [entry.name, entry.isDirectory() ? "folder" : "file"])));
    }
    return listings.get(parent)?.get(path.slice(path.lastIndexOf("/") + 1));
  }
  return (path) => kindOf(path) === "file";
}

export const sizeAt = (root: string, path: string): number => statOf(onDisk(`${root}/${path}`))?.size ?? 0;

/** Makes the index agree with the folder at these paths, ignored or not. `settings` are options of git itself. */
export async function stage(store: Store, site: Site, paths: string[], settings: string[] = []): Promise<void> {
  const isPresent = presentIn(site.workTree);
  const present = paths.filter(isPresent);
  await editIndex(
    store,
    site,
    paths.filter((path) => !isPresent(path)).map((path) => [path, undefined]),
  );
  if (!present.length) return;
  const args = [...settings, "update-index", "--add", "--remove", "--replace", "-z", "--stdin"];
  await store.git(args, { ...site, input: asFields(present) });
}

/** A tree of just these files of a folder. */
export function readFiles(store: Store, folder: string, paths: string[]): Promise<string> {
  return withIndex(store, EMPTY_TREE, async (index) => {
    await stage(store, { workTree: folder, index }, paths);
    return writeTree(store, { index });
  });
}
