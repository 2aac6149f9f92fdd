import {
  type Check,
  type CheckContext,
  cloneJson,
  type Exec,
  type Json,
  type StepRef,
  type Verdict,
} from "@wavework/sdk";
import { Failure, Halted } from "../control/control.ts";
import { type Deadline, withDeadline } from "../control/deadline.ts";
import { messageOf } from "../diagnostics/diagnostic.ts";
import type { Program } from "../graph/program.ts";
import { asText } from "../graph/render.ts";
import { resolveSecrets } from "../spec/secrets.ts";
import { withDefaults } from "../spec/with-defaults.ts";
import { execIn, refuseUnlessReviewed, runAfterReview } from "../task/commands.ts";
import type { Flow, Unit } from "../task/flow.ts";
import { type Permit, slotPermit } from "../task/permit.ts";
import { type ReadyCheck, readyChecks } from "../task/requirements.ts";

export interface Subject {
  /** The spec that names the check. */
  program: Program;
  output: Json;
  /** Absent for a check on the whole workspace. */
  place?: StepRef;
  timeoutMs?: number;
}

/** Runs a check, and journals and returns its verdict. One that throws, or returns anything but a pass, has not passed. */
export async function runCheck(
  flow: Flow,
  { name, input, key, label }: ReadyCheck,
  subject: Subject,
): Promise<Verdict> {
  const { run } = flow;
  const { program, place, timeoutMs = program.limits.timeoutMs } = subject;
  const check = program.registry.checks.get(name) as Check<Json>;
  const permit = slotPermit(run);
  await permit.take();
  const startedAt = Date.now();
  let verdict: Verdict;
  try {
    run.control.proceed();
    const result = await withDeadline(run.control, timeoutMs, async (deadline) => {
      const context = contextFor(flow, subject, permit, deadline);
      return check.run(await withDefaults(check.input, resolveSecrets(input, run.env)), context);
    });
    if (typeof result?.pass !== "boolean") throw new Error("it gave no verdict");
    const reason = result.reason ? `: ${result.reason}` : "";
    verdict = { pass: result.pass, reason: result.pass ? "" : `the check \`${label}\` failed${reason}` };
  } catch (error) {
    if (error instanceof Halted) throw error;
    verdict =
      error instanceof Failure
        ? { pass: false, reason: `the check \`${label}\` ${error.message}` }
        : { pass: false, broken: true, reason: `the check \`${label}\` crashed: ${messageOf(error)}` };
  } finally {
    permit.end();
  }
  run.journal.emit({ type: "checked", ...place, key, check: label, ms: Date.now() - startedAt, ...verdict });
  return verdict;
}

function contextFor(flow: Flow, { output, place }: Subject, permit: Permit, deadline: Deadline): CheckContext {
  const { run } = flow;
  const { signal } = deadline;
  const exec: Exec = async (command, options) => {
    const runCommand = () => execIn(run, signal)(command, options);
    const leavesSandbox = options?.sandbox === false && Boolean(run.host.sandbox || run.host.noCommands);
    if (!leavesSandbox) return runCommand();
    if (place) return permit.stepAside(deadline, () => runAfterReview(flow, deadline, runCommand));
    await refuseUnlessReviewed(flow);
    return runCommand();
  };
  const workspace = run.workspace.visit({ task: place?.task ?? "check", writer: false, seen: new Map() });
  return { report: asText(output), output: cloneJson(output), workspace, exec, signal };
}

/** Runs the checks that a unit's report has not yet faced, up to the first that fails. Returns whether all passed. */
export async function checkUnit({ job, scope, latest }: Unit): Promise<boolean> {
  if (!latest) return false;
  const { attempt, place } = latest;
  const { flow, task } = job;
  const subject = { program: flow.program, output: attempt.output ?? null, place, timeoutMs: task.timeoutMs };
  for (const check of readyChecks(task.checks, scope, flow.run.journal)) {
    const { pass } = attempt.checks?.get(check.key) ?? (await runCheck(flow, check, subject));
    if (!pass) return false;
  }
  return true;
}
