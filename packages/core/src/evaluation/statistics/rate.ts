import type { Rate } from "./findings.ts";
import { type Scores, sumOf } from "./scores.ts";

/** The normal distribution has 95% of its weight within this many standard deviations. */
const Z = 1.959964;

/**
 * Wilson's interval with a continuity correction: method 4 of Newcombe (1998), Statistics in Medicine 17:857.
 * A share of passes varies no more than a single pass or fail does, so with repeats the interval errs on the wide side.
 */
export function intervalOf(passed: number, total: number): [low: number, high: number] {
  const lowest = (count: number) => {
    const corrected = count - 0.5;
    if (corrected <= 0) return 0;
    const spread = Z * Math.sqrt((corrected * (total - corrected)) / total + Z ** 2 / 4);
    return (corrected + Z ** 2 / 2 - spread) / (total + Z ** 2);
  };
  return [lowest(passed), 1 - lowest(total - passed)];
}

export function rateOf(scores: Scores): Rate {
  const { sum, count: total } = sumOf(scores);
  // Thirds don't add up exactly, and a rate that is just at `--min-pass` must not fall below it.
  const passed = Math.round(sum * 1e5) / 1e5;
  return { passed, total, rate: total ? passed / total : null, interval: intervalOf(passed, total) };
}
