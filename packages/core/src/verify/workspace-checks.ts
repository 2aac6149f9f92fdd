import type { Json } from "@wavework/sdk";
import { Failure } from "../control/control.ts";
import { messageOf } from "../diagnostics/diagnostic.ts";
import type { Program } from "../graph/program.ts";
import { references } from "../graph/render.ts";
import type { CheckUse, Scope } from "../graph/task.ts";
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

/**
 * Returns the reasons of the checks that fail, and the names of those that pass. None runs twice for one `version`,
 * which by default changes whenever the run may have changed a file.
 */
export async function checkWorkspace(
  flow: Flow,
  lists: Checklist[],
  version: string | number = flow.run.journal.state.touchedAt,
): Promise<{ failures: string[]; passed: string[] }> {
  const { run } = flow;
  const { checks: verdicts } = run.journal.state;
  const [failures, passed] = [new Set<string>(), new Set<string>()];
  for (const list of lists) {
    const { program, output } = list;
    for (const check of dueChecks(list, run)) {
      const key = run.journal.digest([version, check.key, output]);
      const verdict = verdicts.get(key) ?? (await runCheck(flow, { ...check, key }, { program, output: output ?? "" }));
      if (verdict.pass) passed.add(check.label);
      else failures.add(verdict.reason);
    }
  }
  return { failures: [...failures], passed: [...passed] };
}

function dueChecks({ program, checks, scope, output }: Checklist, { journal }: Run): ReadyCheck[] {
  const mustWait = ({ name, input }: CheckUse) =>
    program.registry.checks.get(name)?.needsReport ||
    references(input).some((each) => each.root === "tasks" && scope.task(each.name).status === "pending");
  try {
    return readyChecks(output === undefined ? checks.filter((check) => !mustWait(check)) : checks, scope, journal);
  } catch (error) {
    throw new Failure(`check: ${messageOf(error)}`);
  }
}
