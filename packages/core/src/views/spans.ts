import type { Span } from "../journal/state.ts";

/** Sorts spans and joins those that overlap. Spans that are no more than `gap` apart become one. */
export function mergeSpans(spans: Span[], gap = 0): Span[] {
  const merged: Span[] = [];
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && start - last[1] <= gap) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  return merged;
}

export const lengthOf = (spans: Span[]): number => spans.reduce((sum, [start, end]) => sum + end - start, 0);

/** The parts of a span that none of `merged` covers. */
export function gapsIn([from, to]: Span, merged: Span[]): Span[] {
  const gaps: Span[] = [];
  let at = from;
  for (const [start, end] of [...merged, [to, to] satisfies Span]) {
    if (Math.min(start, to) > at) gaps.push([at, Math.min(start, to)]);
    at = Math.max(at, end);
  }
  return gaps;
}
