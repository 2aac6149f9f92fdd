import type { TokenUsage } from "@wavework/sdk";

/** A sum over model calls. */
export interface Usage {
  calls: number;
  /** Includes `cached_tokens`. */
  input_tokens: number;
  cached_tokens: number;
  output_tokens: number;
  /** Null when a price is unknown. */
  cost_usd: number | null;
}

export const noUsage = (): Usage => ({ calls: 0, input_tokens: 0, cached_tokens: 0, output_tokens: 0, cost_usd: 0 });

/** Adds one call, or another sum, to `total`. */
export function addUsage(total: Usage, more: TokenUsage | Usage): Usage {
  total.calls += "calls" in more ? more.calls : 1;
  total.input_tokens += more.input_tokens;
  total.cached_tokens += more.cached_tokens ?? 0;
  total.output_tokens += more.output_tokens;
  const cost = more.cost_usd ?? null;
  // Rounding keeps the noise of binary fractions out of the totals that people read.
  total.cost_usd = total.cost_usd === null || cost === null ? null : Math.round((total.cost_usd + cost) * 1e12) / 1e12;
  return total;
}

export const sumUsage = (all: Iterable<Usage>): Usage => [...all].reduce((sum, one) => addUsage(sum, one), noUsage());

export const tokensOf = (usage: TokenUsage | Usage): number => usage.input_tokens + usage.output_tokens;
