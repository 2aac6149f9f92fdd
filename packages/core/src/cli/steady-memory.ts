import type { BatchState } from "../fanout/state.ts";
import { statOf } from "../files/real-path.ts";
import type { StoredEvent } from "../journal/events.ts";

const LONG_BATCH = 10_000;
/** In tasks or items. Collecting sooner halves the memory, and can double the processor time. */
const LARGE_RUN = 30_000;
const LARGE_SPEC_BYTES = 3_000_000;

/**
 * V8 lets the heap grow to four times its live size before it collects garbage, and on Node 24 gives new objects
 * 128 MB more. Only large work is held closer, since no cached code is used once a flag has changed.
 */
function collectSooner(percent: number): void {
  process
    .getBuiltinModule("node:v8")
    .setFlagsFromString(`--heap-growing-percent=${percent} --semi-space-growth-factor=1`);
}

/** A batch needs little memory, however many rows it has. */
export function keepMemorySteady({ manifest }: BatchState): void {
  if (manifest.rows > LONG_BATCH) collectSooner(20);
}

/** Call it before the spec is read: a limit that V8 sets meanwhile holds until the heap has reached it. */
export function keepLoadingSteady(spec: string): void {
  if ((statOf(spec)?.size ?? 0) > LARGE_SPEC_BYTES) collectSooner(10);
}

/** A run holds all its tasks and their reports, so a smaller share is room enough. */
export function keepRunsMemorySteady(event: StoredEvent): void {
  if (event.type === "scheduled" && event.tasks.length > LARGE_RUN) collectSooner(10);
  if (event.type === "items_listed" && event.items.length > LARGE_RUN) collectSooner(10);
}
