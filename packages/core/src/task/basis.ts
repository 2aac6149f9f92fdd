import type { Basis, Json } from "@wavework/sdk";
import { render, renderValue } from "../graph/render.ts";
import type { Scope, Step } from "../graph/task.ts";
import { digest } from "../journal/digest.ts";
import type { Flow } from "./flow.ts";

/** A step with its placeholders filled in. */
export interface Rendered {
  prompt: string;
  /** The specialist's own. */
  instructions: string;
  /** With its secrets still as `{env: NAME}`. */
  options: Json;
  basis: Basis;
}

/** Throws if a placeholder has no value. */
export function renderStep({ run }: Flow, step: Step, scope: Scope, after: string): Rendered {
  const { specialist, schema } = step;
  const { type, tools, listsTools } = specialist;
  const prompt = run.redact(render(step.prompt, scope));
  const instructions = render(specialist.instructions, scope);
  const options = renderValue(step.options, scope);
  const optionsText = JSON.stringify(options);
  const plain = type === "agent" && !instructions && !tools.length;
  return {
    prompt,
    instructions,
    options,
    basis: {
      prompt,
      // A type's own instructions and tools are left out, so that an upgrade doesn't make finished work run again.
      specialist: plain ? undefined : digest([type, run.redact(instructions), listsTools && tools]),
      options: optionsText === "{}" ? undefined : digest(run.redact(optionsText)),
      schema: schema && digest(schema),
      after: after || undefined,
    },
  };
}

const OPTIONS: Record<string, string> = { command: "its command", spec: "its spec's path or inputs" };

/** Why work that was done on the basis `before` must be done again, if it must. */
export function whatChanged(before: Basis, now: Basis, { specialist }: Step): string | undefined {
  if (before.after !== now.after) return "a dependency ran again or changed";
  if (before.specialist !== now.specialist) return "its specialist changed";
  if (before.prompt !== now.prompt) return "its prompt changed";
  if (before.options !== now.options) return `${OPTIONS[specialist.type] ?? "its options"} changed`;
  return before.schema === now.schema ? undefined : "its schema changed";
}
