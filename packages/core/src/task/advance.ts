import type { StepRef } from "@wavework/sdk";
import { Halted } from "../control/control.ts";
import { messageOf } from "../diagnostics/diagnostic.ts";
import type { Step } from "../graph/task.ts";
import { stepAt, versionOf } from "../journal/attempts.ts";
import type { Attempt, StepState } from "../journal/state.ts";
import { runAttempt } from "./attempt.ts";
import { type Rendered, renderStep, whyStale } from "./basis.ts";
import { failUnit, passUnit } from "./end-job.ts";
import type { Unit } from "./flow.ts";
import { isVerified, rejectionOf } from "./requirements.ts";

/**
 * Works on a unit until it has a report to verify, or can get no further. It acts only on what the
 * journal holds, so a first pass, a retry and a resumed run are all the same call.
 */
export async function advance(unit: Unit): Promise<void> {
  const { task, after } = unit.job;
  try {
    let previous: Attempt | undefined;
    for (const [index, step] of task.steps.entries()) {
      if (previous) unit.scope = { ...unit.scope, previous: previous.output ?? null };
      const place = index ? { ...unit.ref, step: index } : unit.ref;
      const failure = await finishStep(unit, step, place, previous ? versionOf(previous) : after);
      if (failure !== undefined)
        return failUnit(unit, task.steps.length > 1 ? `step ${index + 1}: ${failure}` : failure);
      previous = unit.latest?.attempt;
    }
    if (isVerified(unit)) await passUnit(unit);
    else unit.status = "reported";
  } catch (error) {
    if (!(error instanceof Halted)) return failUnit(unit, messageOf(error));
    unit.status = "pending";
    unit.reason = error.message;
  }
}

/** Makes attempts until one has a report that nothing has rejected, or else gives the reason that none has. */
async function finishStep(unit: Unit, step: Step, place: StepRef, after: string): Promise<string | undefined> {
  const { flow, task } = unit.job;
  const { journal } = flow.run;
  const isLast = step === task.steps.at(-1);
  let rendered: Rendered;
  try {
    rendered = renderStep(flow.run, step, unit.scope, after);
  } catch (error) {
    journal.emit({ type: "attempt_started", ...place, basis: { prompt: "", after: "nothing" } });
    journal.emit({ type: "attempt_ended", ...place, failed: messageOf(error), final: true });
    throw error;
  }

  for (;;) {
    const stored = stepAt(journal.state, place);
    const attempt = stored?.attempts.at(-1);
    const again = attempt && whyStale(attempt, rendered, step, flow.run);
    if (!stored || !attempt || again) await runAttempt(unit, step, place, rendered, { again });
    else if (attempt.endedAt === undefined || needsNestedRecheck(unit, step, attempt))
      await runAttempt(unit, step, place, rendered, { resumed: attempt });
    else {
      unit.latest = { place, attempt };
      const rejection = attempt.failed === undefined && isLast ? rejectionOf(unit) : undefined;
      const feedback = attempt.failed ?? rejection?.reason;
      if (feedback === undefined) return undefined;
      if (rejection?.broken || !mayRetry(unit, step, stored)) return feedback;
      await runAttempt(unit, step, place, rendered, { feedback, again: stored.spent ? undefined : "it failed" });
    }
  }
}

/** A finished attempt that ran a spec is made again once a session: only that spec's tasks know whether they still stand. */
const needsNestedRecheck = ({ walked }: Unit, step: Step, { inner, failed }: Attempt): boolean =>
  inner !== undefined && failed === undefined && !walked?.has(step);

export function mayRetry({ job: { task, flow } }: Unit, { specialist }: Step, { spent, attempts }: StepState): boolean {
  const { limits, registry } = flow.program;
  const onlyItsOwn = specialist.type === "command" || registry.subagents.get(specialist.type)?.waits;
  return spent === 0 || (!attempts.at(-1)?.final && spent <= (task.retries ?? (onlyItsOwn ? 0 : limits.retries)));
}
