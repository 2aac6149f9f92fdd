import { setFlagsFromString } from "node:v8";
import type { BatchState } from "../fanout/state.ts";

const LONG_BATCH = 10_000;

/** A batch keeps almost nothing, but over a long one V8 lets garbage pile up to four times that before it collects. */
export function keepMemorySteady({ manifest }: BatchState): void {
  if (manifest.rows > LONG_BATCH) setFlagsFromString("--heap-growing-percent=20");
}
