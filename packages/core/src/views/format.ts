// Figures as people read them. The report's page uses this too, and Intl is avoided for its start-up time.
import type { Usage } from "../journal/state.ts";
import { tokensOf } from "../journal/usage.ts";

/** A whole number with thousands separators. */
export const grouped = (number: number): string => String(number).replace(/\B(?=(\d{3})+$)/g, ",");

export const counted = (number: number, noun: string): string => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;

export function duration(ms: number): string {
  if (ms < 999.5) return `${Math.round(ms)}ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)}s`;
  const seconds = Math.round(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes}m ${twoDigits(seconds % 60)}s`;
  return `${Math.floor(minutes / 60)}h ${twoDigits(minutes % 60)}m`;
}

const twoDigits = (number: number): string => String(number).padStart(2, "0");

/** Orders by cost, and by tokens where the cost is unknown. */
export const costliestFirst = (a: Usage, b: Usage): number =>
  (b.cost_usd ?? 0) - (a.cost_usd ?? 0) || tokensOf(b) - tokensOf(a);

export function compact(number: number): string {
  if (number < 10_000) return grouped(number);
  return number < 999_950 ? `${(number / 1000).toFixed(1)}k` : `${(number / 1e6).toFixed(2)}M`;
}

/** Neither an unknown cost nor a tiny one ever reads as free. */
export function cost(usd: number | null): string {
  if (usd === null) return "unknown";
  if (usd > 0 && usd < 0.0001) return "<$0.0001";
  return `$${usd.toFixed(usd === 0 || usd >= 1 ? 2 : 4)}`;
}

export function percent(part: number, whole: number): string {
  const share = whole ? (100 * part) / whole : 0;
  return share > 0 && share < 1 ? "<1%" : `${Math.round(share)}%`;
}

/** A table's cells for calls, tokens and cost. */
export const usageCells = (usage: Usage): string[] => [
  grouped(usage.calls),
  compact(tokensOf(usage)),
  cost(usage.cost_usd),
];

/** Calls, tokens and cost as parts of a sentence. None if nothing was spent. */
export function spending(usage: Usage): string[] {
  const money = usage.cost_usd === null ? "cost unknown" : cost(usage.cost_usd);
  const reused = usage.reused ? [`${counted(usage.reused, "call")} reused`] : [];
  if (usage.calls === 0) return usage.cost_usd ? [money, ...reused] : reused;
  return [counted(usage.calls, "call"), `${compact(tokensOf(usage))} tokens`, money, ...caching(usage), ...reused];
}

function caching({ input_tokens, cached_tokens, cache_saved_usd }: Usage): string[] {
  if (cached_tokens === 0) return [];
  const saving = cache_saved_usd > 0 ? `, saving ${cost(cache_saved_usd)}` : "";
  return [`${percent(cached_tokens, input_tokens)} of input cached${saving}`];
}

export function tokenCounts({ input_tokens, cached_tokens, output_tokens }: Usage): string {
  const cached = cached_tokens ? ` (${percent(cached_tokens, input_tokens)} cached)` : "";
  return `${compact(input_tokens)} in${cached}, ${compact(output_tokens)} out`;
}

export const callCounts = ({ calls, reused }: Usage): string =>
  counted(calls, "model call") + (reused ? `, ${grouped(reused)} reused` : "");

/** The tasks under `then` have a wave each in the timetable, but are no part of the graph. */
export function tasksInWaves(tasks: { afterwards?: boolean }[], waves: string[][]): string {
  const after = tasks.filter(({ afterwards }) => afterwards).length;
  const graph = `${counted(tasks.length - after, "task")} in ${counted(waves.length - after, "wave")}`;
  return after ? `${graph}, then ${grouped(after)} more` : graph;
}

/** The first few names, and how many more there are. */
export const listed = (names: string[], most = 8): string =>
  names.length > most + 1
    ? `${names.slice(0, most).join(", ")} and ${grouped(names.length - most)} more`
    : names.join(", ");
