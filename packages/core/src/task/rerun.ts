// Running a command step again, on other files than it first saw.

import type { Json, SubagentContext, SubagentType } from "@wavework/sdk";
import type { Checkout } from "../checkout/checkout.ts";
import { Failure, Halted } from "../control/control.ts";
import { withDeadline } from "../control/deadline.ts";
import { messageOf } from "../diagnostics/diagnostic.ts";
import { render, renderValue } from "../graph/render.ts";
import type { Scope, Step } from "../graph/task.ts";
import { labelOf } from "../journal/attempts.ts";
import { resolveSecrets } from "../spec/secrets.ts";
import { withDefaults } from "../spec/with-defaults.ts";
import { execInCheckout } from "./commands.ts";
import type { Unit } from "./flow.ts";
import { permitFor } from "./permit.ts";
import { readerFor } from "./reader.ts";

/** Returns the step's output, or why it failed. It can only run commands and read files, and leaves no attempt. */
export async function rerunStep(
  unit: Unit,
  step: Step,
  scope: Scope,
  checkout: Checkout,
): Promise<{ output?: Json; failed?: string }> {
  const { flow, task } = unit.job;
  const { run, program } = flow;
  const type = program.registry.subagents.get(step.specialist.type) as SubagentType<Json>;
  const refuse = (): never => {
    throw new Failure("only commands can be run again: give the task `once: true`");
  };
  const permit = permitFor(run);
  await permit.take();
  try {
    run.control.proceed();
    return await withDeadline(run.control, task.timeoutMs ?? program.limits.timeoutMs, async ({ signal }) => {
      const context: SubagentContext = {
        task: { id: labelOf(unit.ref), prompt: render(step.prompt, scope), instructions: "", tools: [] },
        workspace: { ...readerFor(checkout, unit.job.id), diff: refuse },
        exec: async (command, options = {}) =>
          options.sandbox === false ? refuse() : execInCheckout(run, checkout, { command, options, signal }, true),
        signal,
        progress() {},
        ...{ ask: refuse, spent: refuse, suspend: refuse, runSpec: refuse, startProgram: refuse },
      };
      return type.run(
        await withDefaults(type.input, resolveSecrets(renderValue(step.options, scope), run.env)),
        context,
      );
    });
  } catch (error) {
    if (error instanceof Halted) throw error;
    return { failed: messageOf(error) };
  } finally {
    permit.end();
  }
}
