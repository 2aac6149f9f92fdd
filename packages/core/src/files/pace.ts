import { setImmediate } from "node:timers/promises";

const SLICE_MS = 20;

/**
 * Synchronous file calls are several times faster than asynchronous ones. This runs a long series of them
 * in slices, so that streams, timers and Ctrl-C are still served. `items` may grow meanwhile.
 */
export async function paced<T>(items: Iterable<T>, work: (item: T) => void): Promise<void> {
  let due = Date.now() + SLICE_MS;
  for (const item of items) {
    work(item);
    if (Date.now() < due) continue;
    await setImmediate();
    due = Date.now() + SLICE_MS;
  }
}
