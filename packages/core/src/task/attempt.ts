import { type Json, type StepRef, type SubagentType, stringifyJson } from "@wavework/sdk";
import { Failure, Halted } from "../control/control.ts";
import { withDeadline } from "../control/deadline.ts";
import { messageOf } from "../diagnostics/diagnostic.ts";
import type { Step } from "../graph/task.ts";
import { digest } from "../journal/digest.ts";
import type { Attempt } from "../journal/state.ts";
import { resolveSecrets } from "../spec/secrets.ts";
import { withDefaults } from "../spec/with-defaults.ts";
import type { Rendered } from "./basis.ts";
import type { Run, Unit } from "./flow.ts";
import { checkNotLostInFormat1 } from "./format-1.ts";
import { conform, type Ending } from "./outcome.ts";
import { type Assignment, openSession, type Session } from "./session.ts";
import { turnFor } from "./turn.ts";
import { usesModel } from "./uses-model.ts";

/** A new attempt, with why it is made, or one that an earlier session began. */
export interface Start {
  again?: string;
  feedback?: string;
  resumed?: Attempt;
}

/** Runs one subagent once, when review and a free slot allow, and journals how it ended. */
export async function runAttempt(
  unit: Unit,
  step: Step,
  place: StepRef,
  rendered: Rendered,
  start: Start,
): Promise<void> {
  const { run, program } = unit.job.flow;
  const type = program.registry.subagents.get(step.specialist.type) as SubagentType<Json>;
  const finished = start.resumed?.endedAt ? start.resumed : undefined;
  if (!finished) mayStart(run, unit);
  const equipment = await run.equip(program, step.specialist);
  const turn = turnFor(unit.job, step, type, equipment);
  await turn.take();
  try {
    if (!finished) begin(unit, place, rendered, start, equipment.writer);
    unit.nested = [];
    const ending = await work({
      unit,
      step,
      place,
      rendered,
      type,
      equipment,
      turn,
      resumed: Boolean(start.resumed && !finished),
    });
    const inner = unit.nested.length ? digest(unit.nested) : undefined;
    if (finished || inner) unit.walked = (unit.walked ?? new Set()).add(step);
    if (finished && finished.inner === inner && ending.failed === undefined) return;
    unit.job.worked = true;
    run.journal.emit({ type: "attempt_ended", ...place, ...ending, inner });
  } finally {
    turn.leave();
  }
}

function begin(
  unit: Unit,
  place: StepRef,
  { basis, promptParts }: Rendered,
  { again, feedback, resumed }: Start,
  writer: boolean,
): void {
  const { run } = unit.job.flow;
  mayStart(run, unit);
  unit.started = true;
  if (!resumed)
    run.journal.emit(
      { type: "attempt_started", ...place, basis, again, feedback, writer: writer || undefined },
      promptParts,
    );
  else if (!resumed.approval)
    run.journal.emit({
      type: "attempt_resumed",
      ...place,
      again: resumed.reopened ? "it failed" : "it did not finish",
    });
}

function mayStart(run: Run, unit: Unit): void {
  run.control.proceed();
  if (run.draining && !unit.started) throw new Halted("failed", run.draining);
}

async function work(assignment: Assignment) {
  const { unit, step, rendered, type } = assignment;
  const { run, program } = unit.job.flow;
  const limitMs = type.waits ? undefined : (unit.job.task.timeoutMs ?? program.limits.timeoutMs);
  let session: Session | undefined;
  let ending: Ending;
  try {
    ending = await withDeadline(run.control, limitMs, async (deadline) => {
      if (!usesModel(type) && !type.waits) checkNotLostInFormat1(unit, stringifyJson(rendered.options));
      const input = await withDefaults(type.input, resolveSecrets(rendered.options, run.env)).catch((error) => {
        throw new Failure(messageOf(error), { final: true });
      });
      session = openSession(assignment, deadline);
      if (type.writes) await session.beforeWrite();
      return conform(await type.run(input, session.context), assignment, session);
    });
  } catch (error) {
    if (error instanceof Halted) throw error;
    ending =
      error instanceof Failure
        ? { failed: error.message, final: error.final || undefined, resumable: error.resumable || undefined }
        : { failed: `the subagent type "${step.specialist.type}" threw: ${messageOf(error)}`, final: true };
  } finally {
    await session?.close();
  }
  // Whatever a subagent made of being stopped, it has not finished.
  if (session?.halted) throw session.halted;
  return { ...ending, changed: await session?.changed(), diff: session?.diff };
}
