import type { TokenUsage } from "@wavework/sdk";

/** A sum over model calls. */
export interface Usage {
  calls: number;
  /** The calls that stored replies answered. They are in none of the other figures. */
  reused: number;
  /** Includes `cached_tokens` and `cache_write_tokens`. */
  input_tokens: number;
  cached_tokens: number;
  cache_write_tokens: number;
  output_tokens: number;
  /** Null when a price is unknown. */
  cost_usd: number | null;
  /** What prompt caches saved on the calls whose price is known, less the surcharge for writing to them. */
  cache_saved_usd: number;
}

export const noUsage = (): Usage => ({
  calls: 0,
  reused: 0,
  input_tokens: 0,
  cached_tokens: 0,
  cache_write_tokens: 0,
  output_tokens: 0,
  cost_usd: 0,
  cache_saved_usd: 0,
});

/** Keeps the noise of binary fractions out of the totals that people read. */
const rounded = (usd: number): number => Math.round(usd * 1e12) / 1e12;

/** Adds one call, or another sum, to `total`. */
export function addUsage(total: Usage, more: TokenUsage | Usage): Usage {
  total.calls += "calls" in more ? more.calls : 1;
  if ("reused" in more) total.reused += more.reused;
  total.input_tokens += more.input_tokens;
  total.cached_tokens += more.cached_tokens ?? 0;
  total.cache_write_tokens += more.cache_write_tokens ?? 0;
  total.cache_saved_usd = rounded(total.cache_saved_usd + (more.cache_saved_usd ?? 0));
  total.output_tokens += more.output_tokens;
  const cost = more.cost_usd ?? null;
  total.cost_usd = total.cost_usd === null || cost === null ? null : rounded(total.cost_usd + cost);
  return total;
}

export const sumUsage = (all: Iterable<Usage>): Usage => [...all].reduce((sum, one) => addUsage(sum, one), noUsage());

export const tokensOf = (usage: TokenUsage | Usage): number => usage.input_tokens + usage.output_tokens;

/** What has been added to a running total. */
export function usageSince(before: Usage, now: Usage): Usage {
  const calls = now.calls - before.calls;
  const unknownCost = calls === 0 ? 0 : null;
  return {
    calls,
    reused: now.reused - before.reused,
    input_tokens: now.input_tokens - before.input_tokens,
    cached_tokens: now.cached_tokens - before.cached_tokens,
    cache_write_tokens: now.cache_write_tokens - before.cache_write_tokens,
    output_tokens: now.output_tokens - before.output_tokens,
    cost_usd: now.cost_usd === null || before.cost_usd === null ? unknownCost : rounded(now.cost_usd - before.cost_usd),
    cache_saved_usd: rounded(now.cache_saved_usd - before.cache_saved_usd),
  };
}

/** The sum is unknown if either price is. */
export const addPrices = (a: number | undefined, b: number | undefined): number | undefined =>
  a === undefined || b === undefined ? undefined : rounded(a + b);
