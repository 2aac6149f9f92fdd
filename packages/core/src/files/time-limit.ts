import { runWithin } from "../spec/time-limit.ts";

const LIMIT_MS = 3000;

/** Runs matching code, and stops it if the pattern backtracks without end. */
export function matchInTime<T>(work: () => T): T {
  const finished = runWithin(LIMIT_MS, work);
  if (!finished) throw new Error("the pattern takes too long to match: simplify it, and avoid repeats within repeats");
  return finished.result;
}
