// The final check's first part: the sandboxed `run` tasks that passed are run again, if a writer has changed the tree since.

import type { Json } from "@wavework/sdk";
import type { Checkout } from "../checkout/checkout.ts";
import type { Checkouts } from "../checkout/checkouts.ts";
import { freshWork } from "../checkout/run-tree.ts";
import { renderValue } from "../graph/render.ts";
import type { Step } from "../graph/task.ts";
import { isCommand } from "../graph/traits.ts";
import { labelOf } from "../journal/attempts.ts";
import { tellOnce } from "../journal/notice.ts";
import { isAfterWriter, placeOfStep } from "../task/checkout.ts";
import type { Flow, Unit } from "../task/flow.ts";
import { attemptsOf } from "../task/record.ts";
import { readyChecks } from "../task/requirements.ts";
import { rerunStep } from "../task/rerun.ts";
import { whyProtected } from "../task/site.ts";
import { endOfOutput } from "../text/output.ts";
import { gist, withRemark } from "../text/quote.ts";
import { runCheck, unlessMustWait } from "../verify/checks.ts";
import { FAILED_BEFORE } from "../verify/workspace-checks.ts";
import { ownJobs } from "./pick-reviewer.ts";

/** Returns why the first that fails does. What the others change is merged, as it was the first time. */
export async function rerunCommands(flow: Flow): Promise<string | undefined> {
  const { run } = flow;
  const { merges, droppedAt = 0 } = await (run.checkouts as Checkouts).tree.current();
  const byWriters = merges.filter(({ writer }) => writer);
  const units = ownJobs(run).flatMap(({ units, task }) =>
    task.once ? [] : units.filter(({ status }) => status === "done"),
  );

  for (const unit of units) {
    const steps = commandStepsOf(unit);
    const attempts = attemptsOf(unit).flat();
    const own = new Set(attempts.map(({ startEvent }) => startEvent));
    const changedAt = Math.max(droppedAt, byWriters.findLast(({ attempt }) => !own.has(attempt))?.event ?? 0);
    if (!steps.length || changedAt < (attempts[0]?.startEvent ?? 0)) continue;

    // The items of a chain often run the very same command.
    const commands = steps.map((index) => renderValue(stepOf(unit, index).options, scopeAt(unit, index)));
    const key = run.journal.digest(["again", byWriters.at(-1)?.event, droppedAt, unit.job.id, commands]);
    const { pass, reason } = run.journal.state.checks.get(key) ?? (await rerun(flow, unit, steps, key));
    if (!pass && !unit.job.task.mayFail) return reason;
    if (!pass) tellOnce(run.journal, `${gist(reason, 500)}. allow_failure lets that pass`, { task: unit.job.id });
  }
  return undefined;
}

const stepOf = ({ job }: Unit, index: number) => job.task.steps[index] as Step;

const scopeAt = (unit: Unit, index: number) => ({
  ...unit.scope,
  previous: attemptsOf(unit)[index - 1]?.at(-1)?.output ?? null,
});

/**
 * The steps that ran commands in a checkout, and that no writer follows in the chain. An evaluation gives a checkout
 * even to a command that comes before every writer, which a run would not repeat.
 */
function commandStepsOf(unit: Unit): number[] {
  const latest = attemptsOf(unit).map((attempts) => attempts.at(-1));
  const lastWriter = latest.findLastIndex((attempt) => attempt?.writer);
  const isDue = (index: number) =>
    index > lastWriter &&
    latest[index]?.work &&
    (!unit.job.flow.run.host.isTrial || isAfterWriter(unit.job, stepOf(unit, index))) &&
    isCommand(unit.job.flow.program.registry, stepOf(unit, index).specialist);
  return [...latest.keys()].filter(isDue);
}

async function rerun(flow: Flow, unit: Unit, steps: number[], key: string): Promise<{ pass: boolean; reason: string }> {
  const { checkouts, journal } = flow.run;
  const { inClean, tree } = checkouts as Checkouts;
  const label = `the task ${labelOf(unit.ref)}`;
  const startedAt = Date.now();

  const failure = await inClean(async (open) => {
    const checkout = await open();
    const failed = await runSteps(unit, steps, checkout);
    if (failed) return failed;
    await tree.merge({ place: placeOfStep(unit, steps.at(-1) as number), work: checkout.work, writer: false });
    return undefined;
  });
  const { base } = await tree.current();
  const failsOnBase =
    failure && (await inClean(async (open) => runSteps(unit, steps, await open(), { checks: false }), freshWork(base)));
  const reason = failure
    ? withRemark(`${label} passed earlier, and now fails: ${failure}`, failsOnBase ? FAILED_BEFORE : "")
    : "";
  journal.emit({
    type: "checked",
    key,
    check: `${label}, run again`,
    pass: !failure,
    reason,
    ms: Date.now() - startedAt,
  });
  return { pass: !failure, reason };
}

/** Returns why they fail, if they do. A task that is only commands must pass its own checks again too. */
async function runSteps(
  unit: Unit,
  steps: number[],
  checkout: Checkout,
  { checks = true } = {},
): Promise<string | undefined> {
  const { flow, task } = unit.job;
  await checkout.beginAttempt(true);
  let output: Json | undefined;
  for (const index of steps) {
    const scope = steps.includes(index - 1) ? { ...unit.scope, previous: output ?? null } : scopeAt(unit, index);
    const result = await rerunStep(unit, stepOf(unit, index), scope, checkout);
    if (result.failed !== undefined) return [result.failed, endOfOutput(result.output)].filter(Boolean).join("\n");
    output = result.output;
    await checkout.save();
  }
  const refused = await checkout.dropProtected();
  if (refused.length) return whyProtected(refused);

  const isOnlyCommands = checks && steps.length === task.steps.length;
  for (const check of isOnlyCommands ? readyChecks(task.checks, unit.scope, flow.run.journal) : []) {
    const subject = { program: flow.program, output: output ?? null, checkout };
    const verdict = check.once ? undefined : await runCheck(flow, check, subject).catch(unlessMustWait);
    if (verdict?.pass === false) return verdict.reason;
  }
  return undefined;
}
