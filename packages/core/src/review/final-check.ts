// The final check: all that passed along the way must still pass on the files as they are now.

import type { Json } from "@wavework/sdk";
import type { CheckUse } from "../graph/task.ts";
import { hasNestedChanges } from "../task/checkout.ts";
import { type Flow, isLeftOut, scopeOf, type Unit } from "../task/flow.ts";
import { type Checklist, type CheckResults, checkInWorkspace } from "../verify/workspace-checks.ts";
import { isWriterUnit, ownJobs } from "./pick-reviewer.ts";
import type { RunChecks } from "./request.ts";

/** With no `output`, the run has no result yet. */
export const ownChecks = (flow: Flow, output?: Json): Checklist => ({
  program: flow.program,
  checks: flow.program.checks,
  scope: scopeOf(flow),
  output,
});

export async function finalCheck(
  flow: Flow,
  output: Json | undefined,
  { nested, waiting }: RunChecks,
): Promise<CheckResults> {
  const { run } = flow;
  const own = ownChecks(flow, output);
  const { trees } = run.journal.state;
  if (!trees) return checkInWorkspace(flow, own);
  const { checkTree } = await import("../verify/tree-checks.ts");
  if (trees.settled) return checkTree(flow, [own], { version: trees.settled, waiting });
  if (trees.unresolved) return { failures: [trees.unresolved], passed: [] };

  const failure = await (await import("./rerun-commands.ts")).rerunCommands(flow);
  if (failure) return { failures: [failure], passed: [] };
  const writers = ownJobs(run)
    .flatMap(({ units }) => units)
    .filter((unit) => unit.status === "done" && (isWriterUnit(unit) || hasNestedChanges(unit)));
  const ofSpecs = [...nested.values()].filter((list) => !isLeftOut(list.flow));
  const earlier = [...writers.map(checksOf), ...ofSpecs].map((list) => ({
    ...list,
    checks: list.checks.filter((check) => isLasting(list, check)),
  }));
  return checkTree(flow, [own, ...earlier], { waiting });
}

const checksOf = ({ job, scope, latest }: Unit): Checklist => ({
  program: job.flow.program,
  checks: job.task.checks,
  scope,
  output: latest?.attempt.output,
});

const isLasting = ({ program }: Checklist, { name, once }: CheckUse): boolean =>
  !once && !program.registry.checks.get(name)?.needsReport;
