import { LONGEST_TIMER_MS, parseDuration } from "@wavework/sdk";
import { report, type Spot } from "./source.ts";
import { describe } from "./values.ts";

const DAY_MS = 86_400_000;
const MAX_DAYS = Math.floor(LONGEST_TIMER_MS / DAY_MS);

/** A timeout in milliseconds. Reports one that cannot be used, and returns nothing for it. */
export function readDuration(written: number | string | undefined, at: Spot): number | undefined {
  if (written === undefined) return undefined;
  const ms = parseDuration(written);
  if (!ms) {
    const fix = "write seconds, or text such as 90s, 10m or 1h30m";
    report(at, `${describe(written)} is not a length of time above zero`, fix);
    return undefined;
  }
  if (ms > MAX_DAYS * DAY_MS) {
    report(at, `a timeout cannot be longer than ${MAX_DAYS} days`, "a bare number is seconds");
    return undefined;
  }
  return ms;
}
