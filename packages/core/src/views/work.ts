// What the views read off a run's state.
import type { Verdict } from "@wavework/sdk";
import { allAttempts, verdictOf } from "../journal/attempts.ts";
import type { Attempt, RunState, TaskState, UnitState } from "../journal/state.ts";
import { toolInput } from "./tool-input.ts";

/** What to know before trusting a run's figures. */
export function caveatOn({ options, estimated }: RunState): string | undefined {
  if (options.replies !== undefined)
    return "The replies are scripted: no model was called, and token counts are estimates.";
  return estimated ? "Some token counts are estimates: the provider gave none." : undefined;
}

export const attemptsOf = (unit: UnitState | undefined): Attempt[] =>
  unit?.steps.flatMap((step) => step.attempts) ?? [];

export const latestAttempt = (unit: UnitState | undefined): Attempt | undefined => unit?.steps.at(-1)?.attempts.at(-1);

/** Its checks' verdicts, then the judge's. */
export function verdictsOf({ checks, judged }: Attempt): (Verdict & { by: string })[] {
  const all = [...(checks?.values() ?? [])].map(({ check, pass, reason, broken }) => ({
    by: `check ${check}`,
    pass,
    reason,
    broken,
  }));
  if (judged)
    all.push({ by: `done_when: ${judged.criteria}`, pass: judged.pass, reason: judged.reason, broken: judged.broken });
  return all;
}

export function unitStatus(unit: UnitState | undefined): "pending" | "running" | "failed" | "done" {
  const attempt = latestAttempt(unit);
  if (!attempt) return "pending";
  if (attempt.endedAt === undefined) return "running";
  return attempt.failed !== undefined || verdictOf(attempt)?.pass === false ? "failed" : "done";
}

/** A task that is running may also be waiting for a slot or for its verdict. */
export const isWorking = ({ status, units }: TaskState): boolean =>
  status === "running" && units.some((unit) => unitStatus(unit) === "running");

export function itemCounts({ units }: TaskState) {
  const counts = { pending: 0, running: 0, failed: 0, done: 0, all: units.length };
  for (const unit of units) counts[unitStatus(unit)]++;
  return counts;
}

/** Time spent running: the gaps before resumes don't count. */
export const elapsed = ({ sessions }: RunState): number =>
  sessions.reduce((sum, { startedAt, endedAt }) => sum + endedAt - startedAt, 0);

/** The state with its clock moved on to `now`, if the run is still going. */
export function asOf(state: RunState, now: number): RunState {
  const last = state.sessions.at(-1);
  if (!last || state.status !== "running") return state;
  return { ...state, sessions: state.sessions.with(-1, { ...last, endedAt: Math.max(now, last.endedAt) }) };
}

export function changedFiles(state: RunState): string[] {
  const files = new Set(state.reviews.at(-1)?.files);
  for (const [, { changed = [] }] of allAttempts(state)) for (const file of changed) files.add(file);
  return [...files].sort();
}

/** What a task is doing: its progress text, or its latest tool with the first thing that the tool was given. */
export function activityOf({ activity, units }: TaskState): string | undefined {
  const turn = [...(latestAttempt(units[0])?.asks.values() ?? [])].at(-1)?.at(-1);
  const call = turn?.reply.calls?.[turn.results.length - 1];
  if (!call || call.name !== activity) return activity;
  return `${activity} ${toolInput(call.arguments).first}`;
}
