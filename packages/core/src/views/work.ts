// What the views read off a run's state.
import type { Verdict } from "@wavework/sdk";
import type { Attempt, RunState, TaskState, UnitState, Usage } from "../journal/state.ts";

export const SCRIPTED = "The replies are scripted: no model was called, and token counts are estimates.";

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
  return attempt.failed !== undefined || verdictsOf(attempt).some(({ pass }) => !pass) ? "failed" : "done";
}

export function itemCounts({ units }: TaskState) {
  const counts = { pending: 0, running: 0, failed: 0, done: 0, all: units.length };
  for (const unit of units) counts[unitStatus(unit)]++;
  return counts;
}

/** Time spent running: the gaps before resumes don't count. */
export const elapsed = ({ sessions }: RunState): number =>
  sessions.reduce((sum, { startedAt, endedAt }) => sum + endedAt - startedAt, 0);

export const totalOf = (usages: Iterable<Usage>): Usage =>
  [...usages].reduce(
    (sum, usage) => ({
      calls: sum.calls + usage.calls,
      input_tokens: sum.input_tokens + usage.input_tokens,
      cached_tokens: sum.cached_tokens + usage.cached_tokens,
      output_tokens: sum.output_tokens + usage.output_tokens,
      cost_usd: sum.cost_usd === null || usage.cost_usd === null ? null : sum.cost_usd + usage.cost_usd,
    }),
    { calls: 0, input_tokens: 0, cached_tokens: 0, output_tokens: 0, cost_usd: 0 },
  );

export function changedFiles(state: RunState): string[] {
  const files = new Set(state.reviews.at(-1)?.files);
  for (const tasks of [state.tasks, state.dropped]) {
    for (const { units } of tasks.values()) {
      for (const unit of units)
        for (const { changed = [] } of attemptsOf(unit)) for (const file of changed) files.add(file);
    }
  }
  return [...files].sort();
}

/** The question that a task is waiting to have answered. */
export function openQuestion(task: TaskState): string | undefined {
  if (task.status !== "pending" && task.status !== "running") return undefined;
  return task.units.map((unit) => latestAttempt(unit)?.approval).find((asked) => asked && asked.approved === undefined)
    ?.question;
}

export const unitName = ({ task, item }: { task: string; item?: number }): string =>
  item === undefined ? task : `${task}[${item}]`;
