import { type Check, cloneJson, type Json, type StepRef, type Verdict } from "@wavework/sdk";
import { Failure, Halted } from "../control/control.ts";
import { withDeadline } from "../control/deadline.ts";
import { messageOf } from "../diagnostics/diagnostic.ts";
import type { Program } from "../graph/program.ts";
import { asText } from "../graph/render.ts";
import { resolveSecrets } from "../spec/secrets.ts";
import { withDefaults } from "../spec/with-defaults.ts";
import { execIn } from "../task/access.ts";
import type { Run, Unit } from "../task/flow.ts";
import { type ReadyCheck, readyChecks } from "../task/requirements.ts";

export interface Subject {
  program: Program;
  output: Json;
  /** Absent for a check on the whole workspace. */
  place?: StepRef;
  timeoutMs?: number;
}

/** Runs a check and journals its verdict. One that throws, or gives anything but a pass, has not passed. */
export async function runCheck(run: Run, { name, input, key, label }: ReadyCheck, subject: Subject): Promise<void> {
  const { program, output, place, timeoutMs = program.limits.timeoutMs } = subject;
  const check = program.registry.checks.get(name) as Check<Json>;
  await run.slots.take();
  const startedAt = Date.now();
  let verdict: Verdict;
  try {
    run.control.proceed();
    const result = await withDeadline(run.control, timeoutMs, async ({ signal }) => {
      const workspace = run.workspace.visit({ task: place?.task ?? "check", writer: false, seen: new Map() });
      const context = {
        report: asText(output),
        output: cloneJson(output),
        workspace,
        exec: execIn(run, signal),
        signal,
      };
      return check.run(await withDefaults(check.input, resolveSecrets(input, run.env)), context);
    });
    if (typeof result?.pass !== "boolean") throw new Error("it gave no verdict");
    verdict = {
      pass: result.pass,
      reason: result.pass ? "" : `the check \`${label}\` failed${result.reason ? `: ${result.reason}` : ""}`,
    };
  } catch (error) {
    if (error instanceof Halted) throw error;
    verdict =
      error instanceof Failure
        ? { pass: false, reason: `the check \`${label}\` ${error.message}` }
        : { pass: false, broken: true, reason: `the check \`${label}\` crashed: ${messageOf(error)}` };
  } finally {
    run.slots.release();
  }
  run.journal.emit({ type: "checked", ...place, key, check: label, ms: Date.now() - startedAt, ...verdict });
}

/** Runs the checks that a unit's report has not yet faced, up to the first that fails. Says whether all passed. */
export async function checkUnit({ job, scope, latest }: Unit): Promise<boolean> {
  if (!latest) return false;
  const { attempt, place } = latest;
  const { run, program } = job.flow;
  for (const check of readyChecks(job.task.checks, scope, run.journal)) {
    if (!attempt.checks?.has(check.key)) {
      await runCheck(run, check, { program, output: attempt.output ?? null, place, timeoutMs: job.task.timeoutMs });
    }
    if (!attempt.checks?.get(check.key)?.pass) return false;
  }
  return true;
}
