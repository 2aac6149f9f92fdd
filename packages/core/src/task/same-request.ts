// A model with no tools knows only what it is sent. If that is the same, a resumed run keeps its answer.

import { attemptAt, verdictOf } from "../journal/attempts.ts";
import { DEFAULT_TYPE } from "../spec/defaults.ts";
import type { StepToDo } from "./assignment.ts";
import { whyStale } from "./basis.ts";
import { background, reportsFor } from "./brief.ts";

/** A hash of what a step is sent besides its basis. Absent if more than its request can decide its answer. */
export function handedTo({ unit, step, rendered }: StepToDo): string | undefined {
  const { job } = unit;
  const { type, tools } = step.specialist;
  if (!rendered.basis.after || type !== DEFAULT_TYPE.task || tools.length || step.attach) return undefined;
  if (!job.task.needs.length && !job.flow.briefing) return "";
  job.handed ??= new Map();
  if (!job.handed.has(step)) {
    const { digest } = job.flow.run.journal;
    const reports = reportsFor(unit, step).map(({ id, text, failed }) => [id, digest(text()), failed ?? null]);
    const goal = background(job.flow);
    job.handed.set(step, reports.length || goal ? digest([goal, reports]) : "");
  }
  return job.handed.get(step);
}

/** Keeps an earlier session's answer, if a dependency has run again and the step's request would be the same. */
export function keepIfSameRequest(toDo: StepToDo): void {
  const { unit, step, place, rendered } = toDo;
  const { flow } = unit.job;
  const { journal } = flow.run;
  const attempt = attemptAt(journal.state, place);
  const { after } = rendered.basis;
  if (attempt?.basis.handed === undefined || attempt.basis.after === after) return;

  const { endedAt = Infinity, failed, sentBack } = attempt;
  const isEarlierSessions = endedAt <= (journal.state.sessions.at(-1)?.startedAt ?? 0);
  const stands = failed === undefined && !sentBack && verdictOf(attempt)?.pass !== false;
  const hasUserSpoken = journal.state.usersWords.some(({ event }) => event > attempt.startEvent);
  if (!isEarlierSessions || !stands || hasUserSpoken) return;
  if (whyStale({ ...attempt, basis: { ...attempt.basis, after } }, rendered, step, flow)) return;
  if (attempt.basis.handed === handedTo(toDo)) journal.emit({ type: "attempt_kept", ...place, after });
}
