import { type Json, stringifyJson } from "@wavework/sdk";
import { asText, render, renderValue } from "../graph/render.ts";
import type { Scope, Specialist, Step } from "../graph/task.ts";
import { isCommand, runsSpec } from "../graph/traits.ts";
import { digest } from "../journal/digest.ts";
import type { Basis } from "../journal/events.ts";
import type { Attempt } from "../journal/state.ts";
import type { Registry } from "../registry/registry.ts";
import { DEFAULT_TYPE } from "../spec/defaults.ts";
import { pathsOf } from "./attach-patterns.ts";
import type { Flow } from "./flow.ts";
import type { Run } from "./run.ts";

export const DEPENDENCY_CHANGED = "a dependency ran again or changed";

/** A step with its placeholders filled in. */
export interface Rendered {
  prompt: string;
  /** The prompt's written parts and its placeholders' values. */
  promptParts: string[];
  /** The specialist's own. */
  instructions: string;
  /** With its secrets still as `{env: NAME}`. */
  options: Json;
  basis: Basis;
}

/** Throws if a placeholder has no value. */
export function renderStep({ journal }: Run, step: Step, scope: Scope, after: string): Rendered {
  const promptParts = step.prompt.map((part) => (typeof part === "string" ? part : render([part], scope)));
  const prompt = promptParts.join("");
  const instructions = render(step.specialist.instructions, scope);
  const options = renderValue(step.options, scope);
  const basis = basisOf(step, { prompt, instructions, options }, after, journal.digest);
  if (step.attach) basis.attach = journal.digest(step.attach.map((pattern) => pathsOf(pattern, scope)));
  return {
    prompt,
    promptParts,
    instructions,
    options,
    basis,
  };
}

function basisOf(
  { specialist: { type, tools, listsTools }, schema }: Step,
  { prompt, instructions, options }: Pick<Rendered, "prompt" | "instructions" | "options">,
  after: string | undefined,
  digestOf: (value: Json) => string,
): Basis {
  const isPlain = type === DEFAULT_TYPE.task && !instructions && !tools.length;
  const optionsText = stringifyJson(options);
  return {
    prompt,
    // A type's own instructions and tools are left out, so that an upgrade doesn't make finished work run again.
    specialist: isPlain ? undefined : digestOf([type, instructions, listsTools && tools]),
    options: optionsText === "{}" ? undefined : digestOf(optionsText),
    schema: schema && digest(schema),
    after: after || undefined,
  };
}

/** Why an attempt's work must be done again, if it must. */
export function whyStale(attempt: Attempt, rendered: Rendered, step: Step, flow: Flow): string | undefined {
  const [lost] = attempt.lostSecrets ?? [];
  if (lost) return `its work holds the secret ${lost.name}, which has changed`;
  const optionsAre = nameOfOptions(flow.program.registry, step.specialist);
  const change = whatChanged(attempt.basis, rendered.basis, optionsAre);
  if (!change || !attempt.format1) return change;
  const redact = flow.run.host.redactAsFormat1;
  const redacted = { ...rendered, prompt: redact(rendered.prompt) };
  const stepThen = { ...step, specialist: specialistInFormat1(flow.program.registry, step.specialist) };
  const asFormat1 = basisOf(stepThen, redacted, rendered.basis.after, (value) => digest(redact(asText(value))));
  return whatChanged(attempt.basis, asFormat1, optionsAre);
}

/** The release that wrote format 1 left an agent file's web search out of its tools. */
function specialistInFormat1(registry: Registry, specialist: Specialist): Specialist {
  if (!specialist.fromAgentFile) return specialist;
  return { ...specialist, tools: specialist.tools.filter((tool) => !registry.tools.get(tool)?.providerSearch) };
}

function nameOfOptions(registry: Registry, specialist: Specialist): string {
  if (isCommand(registry, specialist)) return "its command";
  return runsSpec(registry, specialist) ? "its spec's path or inputs" : "its options";
}

function whatChanged(before: Basis, now: Basis, optionsAre: string): string | undefined {
  if (before.after !== now.after) return DEPENDENCY_CHANGED;
  if (before.specialist !== now.specialist) return "its specialist changed";
  if (before.prompt !== now.prompt) return "its prompt changed";
  if (before.attach !== now.attach) return "its attachments changed";
  if (before.options !== now.options) return `${optionsAre} changed`;
  return before.schema === now.schema ? undefined : "its schema changed";
}
