import { report, type Spot } from "./source.ts";
import { describe } from "./values.ts";

const UNITS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const PART = /(\d+(?:\.\d+)?) ?(ms|s|m|h|d) ?/g;
/** A timer set any further ahead than about this fires at once. */
const MOST_DAYS = 24;

/** A duration in milliseconds. A bare number is seconds. */
export function readDuration(written: number | string | undefined, at: Spot): number | undefined {
  if (written === undefined) return undefined;
  const text = String(written)
    .trim()
    .replace(/^[\d.]+$/, "$&s");
  const parts = text.length < 40 && text.replace(PART, "") === "" ? [...text.matchAll(PART)] : [];
  const ms = Math.ceil(parts.reduce((sum, [, count, unit = ""]) => sum + Number(count) * (UNITS[unit] ?? 0), 0));
  if (ms > 0 && ms <= MOST_DAYS * 86_400_000) return ms;
  if (ms > 0) report(at, `a timeout cannot be longer than ${MOST_DAYS} days`, "a bare number is seconds");
  else
    report(
      at,
      `${describe(written)} is not a length of time above zero`,
      "write seconds, or text such as 90s, 10m or 1h30m",
    );
  return undefined;
}
