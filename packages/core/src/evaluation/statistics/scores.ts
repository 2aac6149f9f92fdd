import type { Trial } from "./trials.ts";

/** Each case's share of passes, so that its repeats count as one case. An unscored case has NaN. */
export type Scores = Float64Array;

/** Each case's mean over its repeats. It is NaN for an unscored case, and where `measure` gives NaN. */
export function meansOf(cases: Trial[][], measure: (trial: Trial) => number): Float64Array {
  const means = new Float64Array(cases.length);
  for (let index = 0; index < cases.length; index++) {
    const repeats = cases[index] as Trial[];
    let sum = 0;
    for (const trial of repeats) sum += measure(trial);
    means[index] = sum / repeats.length;
  }
  return means;
}

export const scoresOf = (cases: Trial[][]): Scores => meansOf(cases, ({ passed }) => Number(passed));

/** The sum of the values that are not NaN, and how many those are. */
export function sumOf(values: Float64Array): { sum: number; count: number } {
  let sum = 0;
  let count = 0;
  for (let index = 0; index < values.length; index++) {
    const value = values[index] as number;
    if (Number.isNaN(value)) continue;
    sum += value;
    count++;
  }
  return { sum, count };
}

export const isFlaky = (score: number): boolean => score > 0 && score < 1;
