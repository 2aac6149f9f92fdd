import type { Json, Outcome, StepRef, SubagentType } from "@wavework/sdk";
import { messageOf } from "../diagnostics/diagnostic.ts";
import type { Step } from "../graph/task.ts";
import { readJson } from "../model/answer.ts";
import { Failure, Halted } from "../model/control.ts";
import { withDeadline } from "../model/deadline.ts";
import { validatorFor } from "../spec/json-schema.ts";
import { resolveSecrets } from "../spec/secrets.ts";
import { withDefaults } from "../spec/with-defaults.ts";
import type { Rendered } from "./basis.ts";
import type { Run, Unit } from "./flow.ts";
import { type Assignment, openSession, type Session } from "./session.ts";

/** A new attempt, with why it is made, or one that an earlier process began. */
export type Start = { resumed: true } | { resumed?: false; again?: string; feedback?: string };

type Ending = Outcome & { final?: boolean };

/** Runs one subagent once, when review and a free slot allow, and journals how it ended. */
export async function runAttempt(
  unit: Unit,
  step: Step,
  place: StepRef,
  rendered: Rendered,
  start: Start,
): Promise<void> {
  const { job } = unit;
  const { run, program } = job.flow;
  const type = program.registry.subagents.get(step.specialist.type) as SubagentType<Json>;
  mayStart(run, unit);
  const equipment = await run.equip(program, step.specialist);
  const leave = run.admit && !job.added ? await run.admit(job, step, equipment) : undefined;
  if (!type.waits) await run.slots.take(job.priority);
  try {
    mayStart(run, unit);
    job.worked = true;
    unit.started = true;
    unit.nestedCalls = 0;
    if (!start.resumed) {
      run.journal.emit({
        type: "attempt_started",
        ...place,
        basis: rendered.basis,
        again: start.again,
        feedback: start.feedback,
        writer: equipment.writer || undefined,
      });
    }
    run.journal.emit({
      type: "attempt_ended",
      ...place,
      ...(await work({ unit, step, place, rendered, type, equipment, resumed: start.resumed })),
    });
  } finally {
    // Under --fail-fast, a failure must be known before the next in the queue is let in.
    if (!type.waits && run.failFast) setImmediate(run.slots.release);
    else if (!type.waits) run.slots.release();
    leave?.();
  }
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
      const input = await withDefaults(type.input, resolveSecrets(rendered.options, run.env));
      session = openSession(assignment, deadline);
      if (type.writes) await session.beforeWrite();
      return conform(await type.run(input, session.context), step, session);
    });
  } catch (error) {
    if (error instanceof Halted) throw error;
    ending =
      error instanceof Failure
        ? { failed: error.message, final: error.final || undefined }
        : { failed: `the subagent type "${step.specialist.type}" threw: ${messageOf(error)}`, final: true };
  } finally {
    await session?.close();
  }
  // Whatever a subagent made of being stopped, it has not finished.
  if (session?.halted) throw session.halted;
  return { ...ending, changed: await session?.changed(), diff: session?.diff };
}

/** Holds what a plugin returned to the contract, and to the step's schema. */
async function conform(outcome: Outcome | undefined, { schema, specialist }: Step, session: Session): Promise<Ending> {
  const given = outcome?.output;
  const output: Json | undefined =
    given === undefined || typeof given === "string" ? given : JSON.parse(JSON.stringify(given));
  if (outcome?.failed !== undefined) return { failed: String(outcome.failed) || "it gave no reason", output };
  if (output === undefined)
    return { failed: `the subagent type "${specialist.type}" returned neither {output} nor {failed}`, final: true };
  if (!schema) return { output };

  const validate = await validatorFor(schema);
  const reading = typeof output === "string" && output !== session.answer ? readJson(output, validate) : undefined;
  if (reading && !reading.problems) return { output: reading.value };
  const problems = validate(output);
  if (!problems.length) return { output };
  return {
    failed: `its output doesn't fit its schema: ${(reading?.problems ?? problems).slice(0, 20).join("; ")}`,
    output,
  };
}
