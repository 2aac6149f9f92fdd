// What a model is told of the setting that it works in: its sandbox, and the criteria and checks that will judge it.

import { asText, references, renderValue } from "../graph/render.ts";
import type { CheckUse, Scope, Step } from "../graph/task.ts";
import { isModelWork, traitsOf } from "../graph/traits.ts";
import { bullets, cut, quote } from "../text/quote.ts";
import type { Flow, Unit } from "./flow.ts";
import { rootOf, scopeOf } from "./flow.ts";
import { inputAsText } from "./requirements.ts";

const CHECK_CHARS = 2000;

/** For whoever has a tool that runs commands, and for a planner whose team does. */
export function sandboxNote(flow: Flow): string {
  const { sandbox } = flow.run.host;
  const { sandboxEnv, setup } = rootOf(flow).program;
  const variables = Object.keys(sandboxEnv);
  const writable = ["the workspace", "a private /tmp and home", ...(sandbox?.writable ?? [])];
  return [
    !sandbox && "Commands run with no sandbox, and can use the network. Change nothing outside the workspace.",
    sandbox?.network === true && "Commands run in a sandbox, and can use the network.",
    sandbox?.network === false &&
      "Commands run in a sandbox with no network, so nothing can be downloaded or installed.",
    sandbox && `They can write only to: ${writable.join(", ")}.`,
    setup &&
      "The project's set-up command runs by itself before the first of them, and again when a lock file changes.",
    variables.length > 0 && `These environment variables are set for them: ${variables.join(", ")}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** The top-level checks on the files, of this spec and of those that run it. */
export function finalChecksNote(flow: Flow): string | undefined {
  const lines: string[] = [];
  for (let each: Flow | undefined = flow; each; each = each.caller?.job.flow) {
    const { checks, registry } = each.program;
    // One that reads a task's output would differ from one task to the next, if it is known at all.
    const known = checks.filter(
      (check) =>
        !registry.checks.get(check.name)?.needsReport && references(check.input).every(({ root }) => root === "inputs"),
    );
    lines.push(...describeChecks(known, scopeOf(each)));
  }
  if (!lines.length) return undefined;
  return `When all the team's work is merged, the runner runs these checks on it, and the work is accepted only if they pass. Whatever fails there for a reason that has nothing to do with the job is to be reported, and left alone: the work is then kept for the user to decide on.\n${bullets(lines)}`;
}

/**
 * Criteria with a placeholder are left for a retry, since its value may be long, or be the expected answer. A task that
 * judges other work is not told either: criteria such as "it finds no fault" would steer its verdict.
 */
export function criteriaNote({ job: { task, flow } }: Unit, step: Step, prompt: string): string | undefined {
  const { doneWhen = [], planned, steps } = task;
  const isJudged = step === steps.at(-1) && isModelWork(flow.program.registry, step.specialist);
  const judgesOthers = !planned && (task.redo || traitsOf(flow.program.registry, step.specialist).reviews);
  if (!isJudged || judgesOthers || references(doneWhen).length) return undefined;
  const criteria = doneWhen.join("").trim();
  if (prompt.includes(criteria)) return undefined;
  // A written prompt often ends in material, such as a text to translate, and the criteria must not pass for more of it.
  return planned
    ? `Done when: ${criteria}`
    : `Your answer will be judged by these criteria:\n${quote("done_when", criteria)}`;
}

export function ownChecksNote({ job: { task }, scope }: Unit): string | undefined {
  const lines = describeChecks(task.checks, scope);
  if (!lines.length) return undefined;
  return `When this task is finished, the runner runs these checks on its files and report, and they must pass:\n${bullets(lines)}`;
}

/** A check whose placeholder has no value is left out. It fails when it is run. */
function describeChecks(checks: CheckUse[], scope: Scope): string[] {
  const lines = checks.flatMap(({ name, input, env }) => {
    try {
      const variables = env ? ` (with the variables ${asText(renderValue(env, scope))})` : "";
      return cut(`${name}: ${inputAsText(renderValue(input, scope)).trim()}${variables}`, CHECK_CHARS);
    } catch {
      return [];
    }
  });
  return [...new Set(lines)];
}
