import type { Json } from "@wavework/sdk";
import type { Program } from "../graph/program.ts";
import type { CheckUse, Scope } from "../graph/task.ts";
import { allAttempts } from "../journal/attempts.ts";
import { digest } from "../journal/digest.ts";
import { runCheck } from "../task/checks.ts";
import type { Run } from "../task/flow.ts";
import { readyChecks } from "../task/requirements.ts";

/** Checks, with all that they read. With no `output` there is no result yet, so checks of its text are left for later. */
export interface Checklist {
  program: Program;
  checks: CheckUse[];
  scope: Scope;
  output?: Json;
}

const OF_TEXT = ["contains", "matches"];

/** Gives the reason for each check that fails. None runs twice while nothing can have changed the workspace. */
export async function checkWorkspace(run: Run, lists: Checklist[]): Promise<string[]> {
  const { state } = run.journal;
  if (!lists.some(({ checks }) => checks.length)) return [];
  let version = 0;
  for (const [, { writer, commands, saved, endStamp = 0 }] of allAttempts(state)) {
    if (writer || commands || saved) version = Math.max(version, endStamp);
  }

  const reasons = new Set<string>();
  for (const [index, { program, checks, scope, output }] of lists.entries()) {
    for (const check of readyChecks(checks, scope)) {
      if (output === undefined && OF_TEXT.includes(check.name)) continue;
      // The first list is the spec's own, whose commands are about the workspace rather than the result.
      const key = digest([version, check.key, index || check.name !== "run" ? output : undefined]);
      if (!state.checks.has(key)) await runCheck(run, { ...check, key }, { program, output: output ?? "" });
      const verdict = state.checks.get(key);
      if (!verdict?.pass) reasons.add(verdict?.reason ?? "a check gave no verdict");
    }
  }
  return [...reasons];
}
