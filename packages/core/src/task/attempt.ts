import { type Json, type SubagentType, stringifyJson } from "@wavework/sdk";
import { Failure, Halted } from "../control/control.ts";
import { withDeadline } from "../control/deadline.ts";
import { throwAsFailure } from "../control/reason.ts";
import { messageOf } from "../diagnostics/diagnostic.ts";
import { isApproval, isCommand, isModelWork, leavesSandbox, runsSpec } from "../graph/traits.ts";
import { attemptAt } from "../journal/attempts.ts";
import { digest } from "../journal/digest.ts";
import type { Attempt } from "../journal/state.ts";
import { resolveSecrets } from "../spec/secrets.ts";
import { withDefaults } from "../spec/with-defaults.ts";
import { sections } from "../text/quote.ts";
import type { Assignment, StepToDo } from "./assignment.ts";
import { isAfterWriter } from "./checkout.ts";
import { isUnconfined } from "./commands.ts";
import { type OpenContext, openContext } from "./context.ts";
import { attemptsAt, mayGoOn } from "./conversation.ts";
import type { Unit } from "./flow.ts";
import { checkNotLostInFormat1 } from "./format-1.ts";
import { isOutdone, PassedOver } from "./keep.ts";
import { earlierChangesOf, mergeEarly, SentBack } from "./merge.ts";
import type { WorkAction } from "./next-action.ts";
import { type AttemptResult, checkOutcome } from "./outcome.ts";
import { NO_SLOT, permitFor, priorityOf } from "./permit.ts";
import { changedBy } from "./record.ts";
import type { Equipment } from "./run.ts";
import { canClimbAfter } from "./rung.ts";
import { handedTo } from "./same-request.ts";
import { type FileReport, openSite } from "./site.ts";

/** Runs one subagent once, when the review gate and a free slot allow, and journals how it ended. */
export async function runAttempt(toDo: StepToDo, action: WorkAction): Promise<void> {
  const { unit, step, place, rendered } = toDo;
  const { run, program } = unit.job.flow;
  const type = program.registry.subagents.get(step.specialist.type) as SubagentType<Json>;
  const isRecheck = action.do === "recheck";
  if (!isRecheck) checkMayStart(unit);
  let equipment: Equipment;
  try {
    equipment = await run.host.equip(program, step.specialist);
  } catch (error) {
    throwAsFailure(error);
  }
  if (equipment.writer) run.review.writers.enter(unit);
  const hasPassedGate = run.checkouts ? await passGate(toDo, equipment) : false;
  const earlierChanges =
    run.checkouts && action.do === "start" && action.feedback ? await earlierChangesOf(unit) : undefined;
  const rules = equipment.writer || type.reviews ? await run.rulesFor(unit.job.flow) : undefined;
  const permit = type.waits ? NO_SLOT : permitFor(run, priorityOf(unit));
  await permit.take();
  try {
    const attempt = isRecheck ? action.attempt : begin(toDo, action, equipment.writer, earlierChanges);
    const assignment: Assignment = {
      unit,
      step,
      place,
      rendered,
      attempt,
      type,
      equipment,
      permit,
      rules,
      hasPassedGate,
      wasCutShort: action.do === "resume",
    };
    if (run.checkouts) assignment.site = await openSite(assignment);
    const { result, nestedVersion } = await work(assignment);
    if (isRecheck || nestedVersion) unit.enteredSteps = (unit.enteredSteps ?? new Set()).add(step);
    const isUnchanged = isRecheck && attempt.nestedVersion === nestedVersion && result.failed === undefined;
    if (isUnchanged) return;
    unit.job.worked = true;
    const sameAs = attempt.feedback !== undefined && !nestedVersion ? unchangedSince(assignment, result) : undefined;
    run.journal.emit({ type: "attempt_ended", ...place, ...result, inner: nestedVersion, sameAs });
  } finally {
    permit.end();
  }
}

/** If work that was sent back has changed neither its output nor a file, the version that it had. Its dependants then stand. */
function unchangedSince(assignment: Assignment, result: AttemptResult & FileReport): number | undefined {
  const attempts = attemptsAt(assignment);
  const index = attempts.findLastIndex(({ sentBack }) => sentBack);
  const before = attempts[index];
  // What a command does in the workspace is not known.
  const isWatched = result.changed !== undefined || !assignment.attempt.commands;
  if (!before || !isWatched || result.failed !== undefined) return undefined;
  const hasChanged = result.changed?.length || changedBy(attempts.slice(index + 1)).length;
  return !hasChanged && stringifyJson(result.output) === stringifyJson(before.output)
    ? (before.sameAs ?? before.startEvent)
    : undefined;
}

/**
 * Waits for the review if the step is known to need it, so that the attempt doesn't count as started meanwhile.
 * Returns whether the changes have landed for it.
 */
async function passGate({ unit, step, place }: StepToDo, { writer }: Equipment): Promise<boolean> {
  const { job } = unit;
  const { flow } = job;
  const { run, program } = flow;
  if (writer || flow.isInReview) return false;
  const runsOutside =
    leavesSandbox(program.registry, step) || (isUnconfined(run) && isCommand(program.registry, step.specialist));
  // A command that runs because of a failure lands nothing: the changes may be what failed.
  const lands = runsOutside && isAfterWriter(job, step) && job.failure === undefined;
  const asksPerson = isApproval(program.registry, step.specialist);
  if (lands || asksPerson || runsSpec(program.registry, step.specialist)) await mergeEarly(unit, place.step ?? 0);
  if (lands) await run.review.requireLanded(unit);
  else if (asksPerson) await run.review.requireApproved(unit);
  else await run.review.beforeReviewer(job, step);
  return lands;
}

/** Journals that an attempt starts or goes on, and returns it. */
function begin(
  toDo: StepToDo,
  action: Exclude<WorkAction, { do: "recheck" }>,
  writer: boolean,
  earlierChanges?: string,
): Attempt {
  const { unit, place, rendered } = toDo;
  const { journal } = unit.job.flow.run;
  checkMayStart(unit);
  unit.started = true;
  if (action.do === "resume") {
    const { exchanges, reopened } = action.attempt;
    if (!exchanges)
      journal.emit({ type: "attempt_resumed", ...place, again: reopened ? "it failed" : "it did not finish" });
    return action.attempt;
  }
  const again = action.because;
  const feedback = earlierChanges ? sections(action.feedback, earlierChanges) : action.feedback;
  // With the spread first, V8 would give each basis a shape of its own, which is larger than the basis.
  const basis = { handed: handedTo(toDo), ...rendered.basis };
  const goesOn = (feedback !== undefined && mayGoOn(toDo)) || undefined;
  journal.emit(
    { type: "attempt_started", ...place, basis, again, feedback, goesOn, writer: writer || undefined },
    rendered.promptParts,
  );
  return attemptAt(journal.state, place) as Attempt;
}

function checkMayStart(unit: Unit): void {
  const { control, failFast } = unit.job.flow.run;
  if (isOutdone(unit)) throw new PassedOver();
  control.proceed();
  if (!unit.started) failFast.proceed();
}

/** Calls the subagent type. Throws `Halted` if the run stopped before it had finished. */
async function work(assignment: Assignment) {
  const { unit, step, rendered, type } = assignment;
  const { run, program } = unit.job.flow;
  const limitMs = type.waits ? undefined : (unit.job.task.timeoutMs ?? program.limits.timeoutMs);
  let opened: OpenContext | undefined;
  let result: AttemptResult;
  let unwinding: Halted | SentBack | PassedOver | undefined;
  try {
    result = await withDeadline(run.control, limitMs, async (deadline) => {
      if (!type.waits && !isModelWork(program.registry, step.specialist)) {
        checkNotLostInFormat1(unit, stringifyJson(rendered.options));
      }
      if (unit.job.task.keep && isModelWork(program.registry, step.specialist)) unit.stop = deadline.abort;
      const input = await withDefaults(type.input, resolveSecrets(rendered.options, run.env)).catch(throwAsFailure);
      if (step.attach)
        await (await import("./attachments.ts")).attach(assignment, deadline.signal).catch(throwAsFailure);
      opened = openContext(assignment, deadline);
      return checkOutcome(await type.run(input, opened.context), assignment, opened.observed);
    });
  } catch (error) {
    if (error instanceof Halted || error instanceof SentBack || error instanceof PassedOver) unwinding = error;
    result = failureOf(error, assignment);
  } finally {
    await opened?.close();
  }
  const { failed, final, ...files } = assignment.site ? await assignment.site.finish() : ({} as FileReport);
  // Whatever a subagent made of being stopped, it has not finished.
  unwinding ??= opened?.observed.halted;
  if (unwinding) throw unwinding;
  const { diff, nestedVersions = [] } = opened?.observed ?? {};
  if (failed && result.failed === undefined) result = { failed, final, output: result.output };
  return {
    result: { diff, ...result, ...files },
    nestedVersion: nestedVersions.length ? digest(nestedVersions) : undefined,
  };
}

function failureOf(error: unknown, toDo: StepToDo): AttemptResult {
  const { step } = toDo;
  if (!(error instanceof Failure))
    return { failed: `the subagent type "${step.specialist.type}" threw: ${messageOf(error)}`, final: true };
  const tooHard = error.kind === "too_hard" || undefined;
  if (tooHard && canClimbAfter(step, attemptsAt(toDo).slice(0, -1))) return { failed: error.message };
  return { failed: error.message, final: error.final || undefined, resumable: error.resumable || undefined, tooHard };
}
