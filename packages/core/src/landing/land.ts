import { mkdirSync } from "node:fs";
import { hasClearWay, statIn } from "../checkout/disk-walk.ts";
import { onDisk } from "../files/listing.ts";
import type { Store } from "../git/store.ts";
import { keepBothSides } from "../git/trees.ts";
import type { Journal } from "../journal/journal.ts";
import type { Trees } from "../journal/trees.ts";
import { firstFew } from "../text/quote.ts";
import { type Blocked, patchBetween, writeChanges } from "./write-changes.ts";

export interface Landable {
  store: Store;
  root: string;
  journal: Journal;
}

/** Writes what has not landed of the run's tree to the workspace. Returns why it could not, if so. */
export async function land(
  { store, root, journal }: Landable,
  trees: Trees,
  { unreviewed = false } = {},
): Promise<Blocked | undefined> {
  const { base, applied, tree: to, merges } = trees;
  const from = applied ?? base;
  const patch = await patchBetween(store, from, to);
  const keptFolders = new Set(merges.flatMap(({ work }) => work.folders ?? []));
  if (patch.paths.length) {
    await keepBothSides(store, from, to);
    const blocked = await writeChanges(store, root, [patch], {
      keptFolders,
      announce(landing) {
        journal.emit({ type: "landing_started", from, to, ...landing, files: patch.paths });
        journal.flush();
      },
    });
    if (blocked && blocked.why !== "forbidden") journal.emit({ type: "landing_blocked", files: blocked.paths });
    if (blocked) return blocked;
  }
  for (const path of keptFolders) {
    if (hasClearWay(root, path) && !statIn(root, path)) mkdirSync(onDisk(`${root}/${path}`), { recursive: true });
  }
  journal.emit({ type: "landed", unreviewed: unreviewed || undefined });
  journal.flush();
  return undefined;
}

export function whyBlocked({ why, paths }: Blocked): string {
  const named = firstFew(paths, 10);
  if (why === "edits") return `your own edits to ${named} conflict with it`;
  return why === "forbidden" ? `permission is denied for ${named}` : `something of yours is in the way: ${named}`;
}
