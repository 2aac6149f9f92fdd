import type { Json, Verdict } from "@wavework/sdk";
import { Failure } from "../control/control.ts";
import { messageOf } from "../diagnostics/diagnostic.ts";
import type { Program } from "../graph/program.ts";
import { references } from "../graph/render.ts";
import type { CheckUse, Scope } from "../graph/task.ts";
import { valuesOf } from "../graph/task.ts";
import type { Flow } from "../task/flow.ts";
import { type ReadyCheck, readyChecks } from "../task/requirements.ts";
import type { Run } from "../task/run.ts";
import { runCheck } from "./checks.ts";

/** Checks, with all that they read. With no `output` there is no result yet, and checks that need one are left for later. */
export interface Checklist {
  program: Program;
  checks: CheckUse[];
  scope: Scope;
  output?: Json;
}

export const FAILED_BEFORE = " (it fails on the files as they were before the run's changes, too)";

export interface CheckResults {
  /** The reasons of the checks that fail, and the names of those that pass. */
  failures: string[];
  passed: string[];
  /** One of them crashed or could not be set up, which no change to the work would fix. */
  isBroken?: boolean;
}

export function resultsOf(verdicts: (Verdict & { label: string })[]): CheckResults {
  return {
    failures: [...new Set(verdicts.flatMap(({ pass, reason }) => (pass ? [] : [reason])))],
    passed: [...new Set(verdicts.flatMap(({ pass, label }) => (pass ? [label] : [])))],
    isBroken: verdicts.some(({ broken }) => broken),
  };
}

/**
 * Runs checks in the workspace itself. None runs twice for one `version`, which by default changes whenever the run
 * may have changed a file there.
 */
export async function checkInWorkspace(
  flow: Flow,
  list: Checklist,
  version: string | number = flow.run.journal.state.touchedAt,
): Promise<CheckResults> {
  const { journal } = flow.run;
  const { program, output } = list;
  const verdicts = [];
  for (const check of dueChecks(list, flow.run)) {
    const key = journal.digest([version, check.key, output]);
    const known = journal.state.checks.get(key);
    const verdict = known ?? (await runCheck(flow, { ...check, key }, { program, output: output ?? "" }));
    verdicts.push({ ...verdict, label: check.label });
  }
  return resultsOf(verdicts);
}

export function dueChecks({ program, checks, scope, output }: Checklist, { journal }: Run): ReadyCheck[] {
  const mustWait = (check: CheckUse) =>
    program.registry.checks.get(check.name)?.needsReport ||
    valuesOf(check)
      .flatMap(references)
      .some((each) => each.root === "tasks" && scope.task(each.name).status === "pending");
  try {
    return readyChecks(output === undefined ? checks.filter((check) => !mustWait(check)) : checks, scope, journal);
  } catch (error) {
    throw new Failure(`check: ${messageOf(error)}`);
  }
}
