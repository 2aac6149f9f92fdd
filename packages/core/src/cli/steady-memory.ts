import { setFlagsFromString } from "node:v8";
import type { BatchState } from "../fanout/state.ts";

const LONG_BATCH = 10_000;

/** A batch needs little memory, but V8 lets the heap grow to four times its live size before it collects garbage. */
export function keepMemorySteady({ manifest }: BatchState): void {
  if (manifest.rows > LONG_BATCH) setFlagsFromString("--heap-growing-percent=20");
}
