// What the views read off a run's state.
import type { Verdict } from "@wavework/sdk";
import { verdictOf } from "../journal/attempts.ts";
import type { Attempt, RunState, TaskState, UnitState } from "../journal/state.ts";
import { sumUsage, tokensOf } from "../journal/usage.ts";
import { costliestFirst, percent } from "./format.ts";
import { toolInput } from "./tool-input.ts";

/** What to know before trusting a run's figures. */
export function caveatOn({ options, estimated }: RunState): string | undefined {
  if (options.replies !== undefined)
    return "The replies are scripted: no model was called, and token counts are estimates.";
  return estimated ? "Some token counts are estimates: the provider gave none." : undefined;
}

/** The share of the tokens that went on calls which no task made. Absent if there was no such call. */
export function supervisionShare({ usageByRole, usage }: RunState): string | undefined {
  const supervision = sumUsage(usageByRole.values());
  return supervision.calls > 0 ? percent(tokensOf(supervision), tokensOf(usage)) : undefined;
}

/** Every attempt at every step of a unit, in order. */
export function unitAttempts({ steps }: UnitState): readonly Attempt[] {
  // Most units have one step, and `flatMap` is slow enough to matter in a run of thousands.
  return steps.length === 1 && steps[0] ? steps[0].attempts : steps.flatMap((step) => step.attempts);
}

export const latestAttempt = (unit: UnitState | undefined): Attempt | undefined => unit?.steps.at(-1)?.attempts.at(-1);

/** The verdicts of an attempt's checks, then the judge's. */
export function verdictsOf({ checks, judged }: Attempt): (Verdict & { by: string; ms?: number })[] {
  const ofChecks = [...(checks?.values() ?? [])].map((verdict) => ({ ...verdict, by: `check ${verdict.check}` }));
  return judged ? [...ofChecks, { ...judged, by: `done_when: ${judged.criteria}` }] : ofChecks;
}

/** Why an attempt failed or was rejected, if it did or was. */
export function failureOf(attempt: Attempt | undefined): string | undefined {
  if (!attempt) return undefined;
  if (attempt.failed !== undefined) return attempt.failed;
  const verdict = verdictOf(attempt);
  return verdict && !verdict.pass ? verdict.reason : undefined;
}

function unitStatus(unit: UnitState | undefined): "pending" | "running" | "failed" | "done" {
  const attempt = latestAttempt(unit);
  if (!attempt) return "pending";
  if (attempt.endedAt === undefined) return "running";
  return failureOf(attempt) === undefined ? "done" : "failed";
}

/** An item that `keep` has passed over counts as skipped, however far it got. One that was cut off is pending. */
export function itemStatus(task: TaskState, item: number): TaskState["status"] {
  const status = unitStatus(task.units[item]);
  if (status !== "failed" && (task.keptItem ?? item) !== item) return "skipped";
  return status === "running" && task.status !== "running" ? "pending" : status;
}

/** Whether an attempt is under way. A task is `running` also while it waits for a slot or for its verdict. */
export const isWorking = ({ status, units }: TaskState): boolean =>
  status === "running" && units.some((unit) => unitStatus(unit) === "running");

export function itemCounts({ units }: TaskState) {
  const counts = { pending: 0, running: 0, failed: 0, done: 0, all: units.length };
  for (const unit of units) counts[unitStatus(unit)]++;
  return counts;
}

/** A comparator that puts failed tasks first, and then the costliest. */
export const failedThenCostliest = (a: TaskState, b: TaskState): number =>
  Number(b.status === "failed") - Number(a.status === "failed") || costliestFirst(a.usage, b.usage);

/** Time spent running: the gaps before resumes don't count. */
export const elapsed = ({ sessions }: RunState): number =>
  sessions.reduce((sum, { startedAt, endedAt }) => sum + endedAt - startedAt, 0);

/** The state with its clock moved on to `now`, if the run is still going. */
export function asOf(state: RunState, now: number): RunState {
  const last = state.sessions.at(-1);
  if (!last || state.status !== "running") return state;
  return { ...state, sessions: state.sessions.with(-1, { ...last, endedAt: Math.max(now, last.endedAt) }) };
}

/** What a task is doing: its progress text, or its latest tool with the first thing that the tool was given. */
export function activityOf({ activity, units }: TaskState): string | undefined {
  const turn = latestAttempt(units[0])?.turns.at(-1);
  const call = turn?.reply.calls?.[turn.results.length - 1];
  if (!call || call.name !== activity) return activity;
  return `${activity} ${toolInput(call.arguments).first}`;
}
