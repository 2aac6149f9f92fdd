import { resolve } from "node:path";
import type { Json } from "@wavework/sdk";
import { createProblems, type Problems, unlessRefused } from "../../diagnostics/problems.ts";
import { asType, illTyped, unknownInput, writtenInput } from "../../spec/inputs.ts";
import { fromYaml, inside, report, type Spot } from "../../spec/source.ts";
import type { InputSpec } from "../../spec/spec.ts";
import { describe, isMap, own } from "../../spec/values.ts";

/** What a diagnostic shows in place of a file name. */
const SOURCE_NAME = "with.inputs";

/** The step's `inputs` map, joined to those that `-i` and `-f` gave. Each mistake is placed in the map's text. */
export function stepInputs(
  text: string,
  declared: Record<string, InputSpec>,
  fromFlags: Record<string, string>,
  { areAll = true } = {},
): Record<string, Json> {
  const problems = createProblems();
  const inputs = new Map<string, Json>(Object.entries(fromFlags));
  const written = fromYaml(resolve(SOURCE_NAME), text, problems);
  const map = written?.value ?? {};
  if (written && isMap(map)) {
    for (const name of Object.keys(map)) {
      const value = writtenInput(map, name, own(declared, name)?.type);
      checkInput(name, value, inside(written.at, name), declared, fromFlags);
      inputs.set(name, value);
    }
    if (areAll) checkNoneIsMissing(declared, inputs, problems);
  } else if (written) {
    report(written.at, `the step's \`inputs\` must be a map, not ${describe(map)}`, "write NAME: VALUE, one a line");
  }
  return unlessRefused(problems, Object.fromEntries(inputs));
}

function checkInput(
  name: string,
  value: Json,
  at: Spot,
  declared: Record<string, InputSpec>,
  fromFlags: Record<string, string>,
): void {
  const input = own(declared, name);
  const isBlank = value === null || value === "";
  if (!input) {
    const { message, fix } = unknownInput(name, declared);
    report(at, message, fix, "key");
  } else if (Object.hasOwn(fromFlags, name)) {
    report(at, `the input "${name}" is given in \`args\` too`, "remove one", "key");
  } else if (!isBlank && asType(input.type, value) === undefined) {
    const { message, fix } = illTyped(name, input.type, value);
    report(at, message, fix);
  }
}

function checkNoneIsMissing(declared: Record<string, InputSpec>, inputs: Map<string, Json>, problems: Problems): void {
  for (const [name, input] of Object.entries(declared)) {
    const hasValue = (inputs.get(name) ?? null) !== null;
    if (hasValue || input.default !== undefined) continue;
    const fix = `add \`${name}: VALUE\` to the step's \`inputs\`, or give it a default in the spec`;
    problems.add(() => ({ message: `the input "${name}" has no value`, fix }));
  }
}
