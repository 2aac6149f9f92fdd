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
  if (patch.paths.length) {
    await keepBothSides(store, from, to);
    const blocked = await writeChanges(store, root, [patch], (before, after) => {
      journal.emit({ type: "landing_started", from, to, before, after, files: patch.paths });
      journal.flush();
    });
    if (blocked?.conflicts.length) journal.emit({ type: "landing_blocked", files: blocked.conflicts });
    if (blocked) return blocked;
  }
  for (const path of merges.flatMap(({ work }) => work.folders ?? [])) {
    if (hasClearWay(root, path) && !statIn(root, path)) mkdirSync(onDisk(`${root}/${path}`), { recursive: true });
  }
  journal.emit({ type: "landed", unreviewed: unreviewed || undefined });
  journal.flush();
  return undefined;
}

export function whyBlocked({ conflicts, forbidden }: Blocked): string {
  if (conflicts.length) return `your own edits to ${firstFew(conflicts, 10)} conflict with it`;
  return `permission is denied for ${firstFew(forbidden, 10)}`;
}
