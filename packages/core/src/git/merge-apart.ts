// The usual merge, in which no file is changed by both sides. It reads only the folders that both have changed.
import type { Objects } from "./objects.ts";
import { EMPTY_TREE, type Entry, sameEntry } from "./trees.ts";

/** A folder's entries, by name. Names are in Latin-1, which has one character for each byte. */
type Listing = Map<string, Entry>;

const FOLDER_MODE = "40000";
const ID_BYTES = 20;

const isFolder = (entry?: Entry): entry is Entry => entry?.mode === FOLDER_MODE;

/** The tree that git's own merge would give, or undefined if the changes meet and so need that merge. */
export async function mergeApart(
  objects: Objects,
  baseTree: string,
  ourTree: string,
  theirTree: string,
): Promise<string | undefined> {
  const [base, ours, theirs] = await Promise.all([baseTree, ourTree, theirTree].map((id) => readListing(objects, id)));
  if (!base || !ours || !theirs) return undefined;

  const merged = new Map(ours);
  for (const name of new Set([...base.keys(), ...theirs.keys()])) {
    const [before, our, their] = [base.get(name), ours.get(name), theirs.get(name)];
    if (sameEntry(before, their)) continue;
    let after = their;
    if (!sameEntry(before, our)) {
      // Even the same change on both sides may conflict: a file that both deleted may have two new names.
      if (!isFolder(our) || !isFolder(their) || (before && !isFolder(before))) return undefined;
      const id = await mergeApart(objects, before?.id ?? EMPTY_TREE, our.id, their.id);
      if (!id) return undefined;
      after = id === EMPTY_TREE ? undefined : { mode: FOLDER_MODE, id };
    }
    if (after) merged.set(name, after);
    else merged.delete(name);
  }
  return writeListing(objects, merged);
}

async function readListing(objects: Objects, id: string): Promise<Listing | undefined> {
  const object = await objects.read(id);
  if (object?.type !== "tree") return undefined;
  const { content } = object;
  const listing: Listing = new Map();
  // Each entry is a mode, a space, a name, a zero byte and an id.
  for (let start = 0; start < content.length; ) {
    const nameStart = content.indexOf(0x20, start) + 1;
    const idStart = content.indexOf(0, nameStart) + 1;
    listing.set(content.toString("latin1", nameStart, idStart - 1), {
      mode: content.toString("latin1", start, nameStart - 1),
      id: content.toString("hex", idStart, idStart + ID_BYTES),
    });
    start = idStart + ID_BYTES;
  }
  return listing;
}

function writeListing(objects: Objects, listing: Listing): Promise<string> {
  // Git sorts a folder as if its name ended in a slash.
  const entries = [...listing].map(([name, entry]) => ({ name, ...entry, key: isFolder(entry) ? `${name}/` : name }));
  const parts = entries
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .flatMap(({ name, mode, id }) => [Buffer.from(`${mode} ${name}\0`, "latin1"), Buffer.from(id, "hex")]);
  return objects.write({ type: "tree", content: Buffer.concat(parts) });
}
