/** A timer that is set any further ahead fires at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

const UNIT_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const NUMBER = "\\d+(?:\\.\\d+)?";
const PART = `(${NUMBER}) ?(ms|s|m|h|d) ?`;

/** The source of a regular expression for a duration that is written as text, such as `90`, `10m` or `1h30m`. */
export const DURATION_PATTERN = `(?:${NUMBER}|(?:${PART})+)`;

const DURATION = new RegExp(`^${DURATION_PATTERN}$`);
const PARTS = new RegExp(PART, "g");

/** A duration in milliseconds, or nothing if it is not one. A bare number is seconds. */
export function parseDuration(written: number | string): number | undefined {
  if (typeof written === "number") return written >= 0 ? Math.ceil(written * UNIT_MS.s) : undefined;
  const text = String(written).trim();
  if (!DURATION.test(text)) return undefined;
  if (/\d$/.test(text)) return parseDuration(Number(text));
  let ms = 0;
  for (const [, count, unit] of text.matchAll(PARTS)) ms += Number(count) * UNIT_MS[unit as keyof typeof UNIT_MS];
  return Math.ceil(ms);
}
