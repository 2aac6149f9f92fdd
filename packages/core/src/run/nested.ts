import { dirname, resolve } from "node:path";
import type { Json, Outcome } from "@wavework/sdk";
import { MOST_NESTED_TASKS } from "../compile/check-nested-size.ts";
import { Failure } from "../control/control.ts";
import { messageOf, Refusal } from "../diagnostics/diagnostic.ts";
import type { Engine } from "../host/engine.ts";
import { labelOf, versionOf } from "../journal/attempts.ts";
import { digest } from "../journal/digest.ts";
import type { Journal } from "../journal/journal.ts";
import type { RunState } from "../journal/state.ts";
import { resolveInputs } from "../spec/inputs.ts";
import { type Unit, versionOfFlow } from "../task/flow.ts";
import { attemptsOf } from "../task/record.ts";
import type { Inspection } from "../verify/inspection.ts";
import { openFlow, runFlow } from "./run-flow.ts";

const MOST_DEPTH = 8;

/** Runs a spec as part of a task. Its tasks join the run under the task's name, and are resumed one by one. */
export async function runNested(
  engine: Engine,
  unit: Unit,
  path: string,
  given: Record<string, Json>,
  inspect?: Inspection,
): Promise<Outcome> {
  const { flow, after, task } = unit.job;
  const steps = attemptsOf(unit);
  const step = steps.findLastIndex(({ length }) => length);
  const marks = unit.nested ?? [];
  const call = marks.push("") - 1;
  const suffix = (task.steps.length > 1 ? `/step-${step + 1}` : "") + (call ? `/call-${call + 1}` : "");
  const scope = `${labelOf(unit.ref)}${suffix}/`;
  if (flow.scope.replace(/\/(step|call)-\d+/g, "").split("/").length > MOST_DEPTH)
    return { failed: `specs are nested more than ${MOST_DEPTH} deep` };

  try {
    const file = resolve(dirname(flow.program.file), path);
    const program = flow.program.nested.get(file) ?? (await engine.adopt(file, flow.program));
    if (isTooLarge(flow.run.journal.state, scope)) {
      const reason = `the nested specs come to more than ${MOST_NESTED_TASKS} tasks: use \`wavework fanout\` for more`;
      throw flow.run.control.halt("failed", reason);
    }
    // What the task builds on, its nested tasks build on. A report that was rejected is made afresh.
    const earlier = steps[step]?.slice(0, -1) ?? [];
    const rejected = earlier.filter(({ failed }) => failed === undefined).length;
    const basis = `${step ? versionOf(steps[step - 1]?.at(-1)) : after}/${rejected}/`;
    if (earlier.at(-1)?.failed !== undefined && unit.walked?.size) reopenFailures(flow.run.journal, scope);

    const nested = openFlow(flow.run, program, resolveInputs(program.inputs, given), scope, basis);
    const { failure, output } = await runFlow(nested, inspect);
    marks[call] = digest([versionOfFlow(nested), output]);
    return failure === undefined ? { output: output ?? null } : { failed: failure, output };
  } catch (error) {
    if (error instanceof Refusal || error instanceof Failure) return { failed: messageOf(error) };
    throw error;
  }
}

/** A spec is refused if its written lists pass the limit. Lists that only the run knows are counted here. */
function isTooLarge({ tasks, flows }: RunState, scope: string): boolean {
  if (tasks.size <= MOST_NESTED_TASKS || flows.has(scope)) return false;
  return tasks.size - (flows.get("")?.waves.flat().length ?? 0) > MOST_NESTED_TASKS;
}

/** A retry of the task is another chance for those inside it that failed. */
function reopenFailures({ state, emit }: Journal, scope: string): void {
  const tasks =
    state.flows
      .get(scope)
      ?.waves.flat()
      .filter((id) => state.tasks.get(id)?.status === "failed") ?? [];
  emit({ type: "tasks_reopened", tasks });
}
