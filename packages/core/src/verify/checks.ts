import type { ExecOptions } from "@wavework/sdk";
import {
  type Check,
  type CheckContext,
  cloneJson,
  type Exec,
  type Json,
  type StepRef,
  type Verdict,
} from "@wavework/sdk";
import type { Checkout } from "../checkout/checkout.ts";
import { Failure, Halted } from "../control/control.ts";
import { type Deadline, withDeadline } from "../control/deadline.ts";
import { messageOf } from "../diagnostics/diagnostic.ts";
import type { Program } from "../graph/program.ts";
import { asText } from "../graph/render.ts";
import type { Step } from "../graph/task.ts";
import { tellOnce } from "../journal/notice.ts";
import { withVariables } from "../sandbox/variables.ts";
import { resolveSecrets } from "../spec/secrets.ts";
import { withDefaults } from "../spec/with-defaults.ts";
import { checkoutOf, hasNestedChanges, runsInCheckout, savedWorkOf } from "../task/checkout.ts";
import { execInCheckout, execInWorkspace, execWhereLanded } from "../task/commands.ts";
import type { Flow, Unit } from "../task/flow.ts";
import { mergeEarly } from "../task/merge.ts";
import { type Permit, permitFor, priorityOf } from "../task/permit.ts";
import { readerFor } from "../task/reader.ts";
import { type ReadyCheck, readyChecks } from "../task/requirements.ts";
import { diffSeenIn } from "../task/site.ts";

export interface Subject {
  /** The spec that names the check. */
  program: Program;
  output: Json;
  /** Absent for a check on the whole run's files. */
  place?: StepRef;
  timeoutMs?: number;
  priority?: number;
  /** Where it runs. By default that is the workspace, with no sandbox. */
  checkout?: Checkout;
  /** The checkout holds the files as they were before the run. */
  onBase?: boolean;
  /** Lands the run's changes, for a command that is to leave the checkout. Absent while they are being reviewed. */
  land?(): Promise<void>;
}

/** Unwinds a check that wants to leave the sandbox before the changes may land. */
class MustWait extends Error {}

export function unlessMustWait(error: unknown): undefined {
  if (!(error instanceof MustWait)) throw error;
}

/** Runs a check, and journals and returns its verdict. Throws `Halted` or `MustWait`. */
export async function runCheck(flow: Flow, ready: ReadyCheck, subject: Subject): Promise<Verdict> {
  const { journal } = flow.run;
  const { key, label, retries = 0 } = ready;
  const { place, onBase } = subject;
  let { verdict, ms } = await tryCheck(flow, ready, subject);
  let tries = 1;
  for (; !verdict.pass && !verdict.broken && tries <= retries; tries++) {
    const next = await tryCheck(flow, ready, subject);
    [verdict, ms] = [next.verdict, ms + next.ms];
  }
  const wasFlaky = verdict.pass && tries > 1;
  if (wasFlaky) verdict = { pass: true, reason: `it passed only on try ${tries}` };
  journal.emit({
    type: "checked",
    ...place,
    key,
    onBase,
    check: label,
    ms,
    tries: tries > 1 ? tries : undefined,
    ...verdict,
  });
  if (wasFlaky && !onBase) tellOnce(journal, `the check \`${label}\` passed only on a retry`, { task: place?.task });
  return verdict;
}

/** A check that throws, or returns anything but a pass, has not passed. */
async function tryCheck(flow: Flow, ready: ReadyCheck, subject: Subject): Promise<{ verdict: Verdict; ms: number }> {
  const { run } = flow;
  const { program } = subject;
  const { name, input, label, timeoutMs = subject.timeoutMs ?? program.limits.timeoutMs } = ready;
  const check = program.registry.checks.get(name) as Check<Json>;
  const env = resolveSecrets(ready.env, run.env) as ExecOptions["env"];
  await subject.checkout?.ready();
  const permit = permitFor(run, subject.priority);
  await permit.take();
  const startedAt = Date.now();
  let verdict: Verdict;
  let setupFailure: string | undefined;
  const tried = { toLeave: false };
  try {
    run.control.proceed();
    const result = await withDeadline(run.control, timeoutMs, async (deadline) => {
      const context = contextFor(flow, subject, { permit, deadline, tried, env });
      return check.run(await withDefaults(check.input, resolveSecrets(input, run.env)), context);
    });
    if (typeof result?.pass !== "boolean") throw new Error("it gave no verdict");
    const reason = result.reason ? `: ${result.reason}` : "";
    verdict = { pass: result.pass, reason: result.pass ? "" : `the check \`${label}\` failed${reason}` };
  } catch (error) {
    if (error instanceof Halted) throw error;
    if (messageOf(error) === subject.checkout?.setupFailure) setupFailure = messageOf(error);
    verdict =
      error instanceof Failure
        ? { pass: false, reason: `the check \`${label}\` ${error.message}` }
        : { pass: false, broken: true, reason: `the check \`${label}\` crashed: ${messageOf(error)}` };
  } finally {
    permit.end();
  }
  if (setupFailure) {
    const broken = await (await import("../task/failed-setup.ts")).setupFailsOnBase(flow);
    verdict = { pass: false, broken: broken || undefined, reason: `the checks could not run: ${setupFailure}` };
  }
  // What a check does to the files is no part of the work, though a later check may use what it has built.
  await subject.checkout?.restoreLater({ keepNew: true });
  if (tried.toLeave) throw new MustWait();
  return { verdict, ms: Date.now() - startedAt };
}

interface Running {
  permit: Permit;
  deadline: Deadline;
  tried: { toLeave: boolean };
  /** The check's own, for each of its commands. */
  env?: ExecOptions["env"];
}

function contextFor(
  flow: Flow,
  { output, place, checkout, land }: Subject,
  { permit, deadline, tried, env }: Running,
): CheckContext {
  const { run } = flow;
  const { signal } = deadline;
  const exec: Exec = async (words, options = {}) => {
    const command = { command: words, options: withVariables(options, env), signal };
    if (!checkout) return execInWorkspace(run, command);
    if (options.sandbox !== false) return execInCheckout(run, checkout, command);
    tried.toLeave = !land;
    if (!land) throw new MustWait("a command cannot leave the sandbox until the changes are approved");
    await permit.stepAside(deadline, land);
    return execWhereLanded(run, command);
  };
  const files = readerFor(checkout ?? run.workspace, place?.task ?? "check");
  const diff = async () => (await diffSeenIn(flow, checkout)).changes;
  return { report: asText(output), output: cloneJson(output), workspace: { ...files, diff }, exec, signal };
}

/** Runs the checks that a unit's report has not yet faced, up to the first that fails. Returns whether all passed. */
export async function checkUnit(unit: Unit): Promise<boolean> {
  const { job, scope, latest } = unit;
  if (!latest) return false;
  const { attempt, place } = latest;
  const { flow, task } = job;
  const { program, run } = flow;
  const subject: Subject = { program, output: attempt.output ?? null, place, timeoutMs: task.timeoutMs };
  const isInCheckout =
    run.checkouts &&
    (savedWorkOf(unit).length > 0 || hasNestedChanges(unit) || runsInCheckout(job, task.steps.at(-1) as Step));
  async function land(): Promise<void> {
    if (flow.isInReview) throw new Failure("cannot leave the sandbox here, because the changes are not yet approved");
    await mergeEarly(unit);
    await run.review.requireLanded(unit);
  }

  try {
    for (const check of readyChecks(task.checks, scope, run.journal)) {
      const known = attempt.checks?.get(check.key);
      if (!known && isInCheckout) subject.checkout ??= await checkoutOf(unit);
      const { pass } = known ?? (await runCheck(flow, check, { ...subject, priority: priorityOf(unit), land }));
      if (!pass) return false;
    }
    return true;
  } finally {
    await subject.checkout?.restoreLater();
  }
}
