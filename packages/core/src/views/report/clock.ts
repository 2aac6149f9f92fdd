import type { RunState, Span } from "../../journal/state.ts";

/** Turns a time of day into running time, which leaves out the gaps before resumes. */
export const runningTime = ({ sessions }: RunState, at: number): number =>
  sessions.reduce((sum, { startedAt, endedAt }) => sum + Math.max(0, Math.min(at, endedAt) - startedAt), 0);

export const runningSpans = (state: RunState, spans: Span[]): Span[] =>
  spans.map(([start, end]) => [runningTime(state, start), runningTime(state, end)]);
