/** Each case's share of passes, so that its repeats count as one case. An unscored case has NaN. */
export type Scores = Float64Array;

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

/** Null if no case was scored, or if a price is unknown. */
export function meanCostOf(costs: Float64Array): number | null {
  const { sum, count } = sumOf(costs);
  return Number.isFinite(sum / count) ? sum / count : null;
}

export const isFlaky = (score: number): boolean => score > 0 && score < 1;
