import { type Json, type SubagentType, stringifyJson } from "@wavework/sdk";
import { Failure, Halted } from "../control/control.ts";
import { withDeadline } from "../control/deadline.ts";
import { throwAsFailure } from "../control/reason.ts";
import { messageOf } from "../diagnostics/diagnostic.ts";
import { isModelWork } from "../graph/traits.ts";
import { attemptAt } from "../journal/attempts.ts";
import { digest } from "../journal/digest.ts";
import type { Attempt } from "../journal/state.ts";
import { resolveSecrets } from "../spec/secrets.ts";
import { withDefaults } from "../spec/with-defaults.ts";
import type { Assignment, StepToDo } from "./assignment.ts";
import { type OpenContext, openContext } from "./context.ts";
import type { Unit } from "./flow.ts";
import { checkNotLostInFormat1 } from "./format-1.ts";
import type { WorkAction } from "./next-action.ts";
import { type AttemptResult, checkOutcome } from "./outcome.ts";
import { permitFor } from "./permit.ts";

/** Runs one subagent once, when the review gate and a free slot allow, and journals how it ended. */
export async function runAttempt(toDo: StepToDo, action: WorkAction): Promise<void> {
  const { unit, step, place } = toDo;
  const { run, program } = unit.job.flow;
  const type = program.registry.subagents.get(step.specialist.type) as SubagentType<Json>;
  const isRecheck = action.do === "recheck";
  if (!isRecheck) checkMayStart(unit);
  let equipment: Assignment["equipment"];
  try {
    equipment = await run.host.equip(program, step.specialist);
  } catch (error) {
    throwAsFailure(error);
  }
  const permit = permitFor(unit.job, step, type, equipment);
  await permit.take();
  try {
    const attempt = isRecheck ? action.attempt : begin(toDo, action, equipment.writer);
    const wasCutShort = action.do === "resume";
    const { result, nestedVersion } = await work({ ...toDo, attempt, type, equipment, permit, wasCutShort });
    if (isRecheck || nestedVersion) unit.enteredSteps = (unit.enteredSteps ?? new Set()).add(step);
    const isUnchanged = isRecheck && attempt.nestedVersion === nestedVersion && result.failed === undefined;
    if (isUnchanged) return;
    unit.job.worked = true;
    run.journal.emit({ type: "attempt_ended", ...place, ...result, inner: nestedVersion });
  } finally {
    permit.end();
  }
}

/** Journals that an attempt starts or goes on, and returns it. */
function begin(
  { unit, place, rendered }: StepToDo,
  action: Exclude<WorkAction, { do: "recheck" }>,
  writer: boolean,
): Attempt {
  const { journal } = unit.job.flow.run;
  checkMayStart(unit);
  unit.started = true;
  if (action.do === "resume") {
    const { approval, reopened } = action.attempt;
    if (!approval)
      journal.emit({ type: "attempt_resumed", ...place, again: reopened ? "it failed" : "it did not finish" });
    return action.attempt;
  }
  const { because: again, feedback } = action;
  const { basis, promptParts } = rendered;
  journal.emit({ type: "attempt_started", ...place, basis, again, feedback, writer: writer || undefined }, promptParts);
  return attemptAt(journal.state, place) as Attempt;
}

function checkMayStart({ job, started }: Unit): void {
  const { control, failFast } = job.flow.run;
  control.proceed();
  if (!started) failFast.proceed();
}

/** Calls the subagent type. Throws `Halted` if the run stopped before it had finished. */
async function work(assignment: Assignment) {
  const { unit, step, rendered, type } = assignment;
  const { run, program } = unit.job.flow;
  const limitMs = type.waits ? undefined : (unit.job.task.timeoutMs ?? program.limits.timeoutMs);
  let opened: OpenContext | undefined;
  let result: AttemptResult;
  try {
    result = await withDeadline(run.control, limitMs, async (deadline) => {
      if (!type.waits && !isModelWork(program.registry, step.specialist)) {
        checkNotLostInFormat1(unit, stringifyJson(rendered.options));
      }
      const input = await withDefaults(type.input, resolveSecrets(rendered.options, run.env)).catch(throwAsFailure);
      opened = openContext(assignment, deadline);
      if (type.writes) await opened.access.watchAllFiles();
      return checkOutcome(await type.run(input, opened.context), assignment, opened.observed);
    });
  } catch (error) {
    if (error instanceof Halted) throw error;
    result = failureOf(error, step.specialist.type);
  } finally {
    await opened?.close();
  }
  if (!opened) return { result };
  const { halted, diff, nestedVersions } = opened.observed;
  // Whatever a subagent made of being stopped, it has not finished.
  if (halted) throw halted;
  const changed = assignment.equipment.writer ? await opened.access.changed().catch(throwAsFailure) : undefined;
  return {
    result: { ...result, changed, diff },
    nestedVersion: nestedVersions.length ? digest(nestedVersions) : undefined,
  };
}

function failureOf(error: unknown, typeName: string): AttemptResult {
  if (!(error instanceof Failure))
    return { failed: `the subagent type "${typeName}" threw: ${messageOf(error)}`, final: true };
  return { failed: error.message, final: error.final || undefined, resumable: error.resumable || undefined };
}
