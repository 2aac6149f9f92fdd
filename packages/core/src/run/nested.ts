import type { Json, Outcome } from "@wavework/sdk";
import { messageOf, Refusal } from "../diagnostics/diagnostic.ts";
import { labelOf } from "../journal/attempts.ts";
import { resolveInputs } from "../spec/inputs.ts";
import { nestedPath } from "../task/basis.ts";
import type { Unit } from "../task/flow.ts";
import { attemptsOf } from "../task/record.ts";
import type { Engine } from "./engine.ts";
import { type Inspection, openFlow, runFlow } from "./run-flow.ts";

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
  const call = unit.nestedCalls ?? 0;
  unit.nestedCalls = call + 1;
  const suffix = (task.steps.length > 1 ? `/step-${step + 1}` : "") + (call ? `/call-${call + 1}` : "");
  const scope = `${labelOf(unit.ref)}${suffix}/`;
  if (flow.scope.replace(/\/(step|call)-\d+/g, "").split("/").length > MOST_DEPTH)
    return { failed: `specs are nested more than ${MOST_DEPTH} deep` };

  try {
    const file = nestedPath(flow.program, path);
    const program = flow.program.nested.get(file) ?? (await engine.adopt(file, flow.program));
    // What the task builds on, its nested tasks build on. A report that was rejected is made afresh.
    const rejected = steps[step]?.filter(({ endedAt, failed }) => endedAt && failed === undefined).length ?? 0;
    const basis = `${step ? steps[step - 1]?.at(-1)?.stamp : after}/${rejected}/`;
    const { failure, output } = await runFlow(
      openFlow(flow.run, program, resolveInputs(program.inputs, given), scope, basis),
      inspect,
    );
    return failure === undefined ? { output: output ?? null } : { failed: failure, output };
  } catch (error) {
    if (error instanceof Refusal) return { failed: messageOf(error) };
    throw error;
  }
}
