import { openQuestionOf } from "../../journal/attempts.ts";
import { changingAttemptsOf, treePairOf } from "../../journal/changes.ts";
import type { Attempt, RunState, TaskState, UnitState } from "../../journal/state.ts";
import { lengthOf, mergeSpans } from "../spans.ts";
import { line } from "../terminal.ts";
import { attemptTime, busySpans, verifyingSpans } from "../timing.ts";
import { transcript } from "../transcript.ts";
import { asText } from "../value-text.ts";
import { activityOf, failureOf, isWorking, itemStatus, latestAttempt, unitAttempts, verdictsOf } from "../work.ts";
import { runningSpans } from "./clock.ts";
import type { ReportOptions } from "./options.ts";
import type { AttemptData, TaskData, UnitData } from "./shape.ts";

export function taskData(task: TaskState, state: RunState, options: ReportOptions): TaskData {
  const { id, specialist, needs, status, reason, by, kept, round, redo, allowed, listed, attempts, usage } = task;
  const busy = busySpans(task, state);
  const verifying = mergeSpans(task.units.flatMap(unitAttempts).flatMap(verifyingSpans));
  const units = unitsData(task, state, options);
  const isWaiting = status !== "failed" && units.some((unit) => unit.status === "waiting");
  return {
    id,
    specialist,
    needs,
    reason,
    by,
    kept,
    round,
    redo,
    allowed,
    listed,
    attempts,
    usage,
    units,
    status: isWaiting ? "waiting" : status,
    choice: task.keptItem === undefined ? undefined : { item: task.keptItem, reason: task.choice?.reason ?? "" },
    activity: isWorking(task) ? activityOf(task) : undefined,
    verified: (status === "done" && !allowed && units.length > 0 && task.units.every(hasVerdict)) || undefined,
    ms: lengthOf(busy),
    busy: runningSpans(state, busy),
    verifying: verifying.length ? runningSpans(state, verifying) : undefined,
  };
}

function hasVerdict(unit: UnitState): boolean {
  const attempt = latestAttempt(unit);
  return attempt !== undefined && verdictsOf(attempt).length > 0;
}

function unitsData(task: TaskState, state: RunState, options: ReportOptions): UnitData[] {
  // A resume leaves the list of failures as it was until the task ends again.
  const hasEnded = task.status === "done" || task.status === "failed";
  const failures = new Map((hasEnded ? task.failures : [])?.map((failure) => [failure.item, failure]));
  const values = options.itemValues.get(task.id);

  return task.units.map((unit, item) => {
    const latest = latestAttempt(unit);
    const failure = failures.get(item);
    const status = failure ? "failed" : itemStatus(task, item);
    const isWaiting = state.status !== "done" && latest && openQuestionOf(latest);
    const lastChange = changingAttemptsOf(unit).at(-1);
    return {
      status: isWaiting ? "waiting" : status,
      value: values?.[item] ?? (failure && line(asText(failure.value))),
      reason: task.listed && status === "failed" ? (failure?.reason ?? failureOf(latest)) : undefined,
      merged: lastChange && lastChange.isMerged === true,
      attempts: unit.steps.flatMap(({ attempts }, step) =>
        attempts.map((attempt, index) => ({
          step: unit.steps.length > 1 ? step + 1 : undefined,
          number: index + 1,
          round: attempts[index - 1]?.sentBack?.round,
          ...attemptData(attempt, state, options),
        })),
      ),
    };
  });
}

function attemptData(attempt: Attempt, state: RunState, { taskDiffs }: ReportOptions): Omit<AttemptData, "number"> {
  const { turns } = attempt;
  const pair = treePairOf(attempt);
  return {
    ms: attempt.endedAt === undefined ? undefined : attemptTime(attempt, state),
    models: [...new Set(turns.map(({ model }) => model))],
    reused: turns.filter(({ reused }) => reused).length || undefined,
    entries: transcript(attempt),
    diff: pair && (taskDiffs.get(pair) ?? ""),
  };
}
