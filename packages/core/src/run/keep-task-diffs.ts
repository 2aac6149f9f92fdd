// Keeps each attempt's own patch in the run's folder, redacted, for reports.
import { MEGABYTE } from "../files/disk.ts";
import { patchesOfPairs } from "../git/pair-patches.ts";
import type { Store } from "../git/store.ts";
import { allAttempts } from "../journal/attempts.ts";
import { treePairOf } from "../journal/changes.ts";
import type { RunState } from "../journal/state.ts";
import { readTaskDiffs, storeTaskDiffs } from "../workspace/stored-patch.ts";

const MOST = { each: MEGABYTE / 2, all: 10 * MEGABYTE };

export async function keepTaskDiffs(
  store: Store,
  state: RunState,
  folder: string,
  redact: (text: string) => string,
): Promise<void> {
  const diffs = readTaskDiffs(folder);
  const missing = new Set<string>();
  for (const [, attempt] of allAttempts(state)) {
    const pair = treePairOf(attempt);
    // Ignored files that a command built are never quoted, and there may be thousands.
    if (pair && attempt.endedAt && !attempt.work?.ignored?.length && !(pair in diffs)) missing.add(pair);
  }
  if (!missing.size) return;
  const room = Object.values(diffs).reduce((left, { length }) => left - length, MOST.all);
  const patches = await patchesOfPairs(store, [...missing], room);
  for (const pair of missing) {
    const patch = patches.get(pair) ?? "";
    diffs[pair] = patch.length > MOST.each ? "" : redact(patch);
  }
  storeTaskDiffs(folder, diffs);
}
