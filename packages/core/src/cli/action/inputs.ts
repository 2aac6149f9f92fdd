import { resolve } from "node:path";
import type { Json } from "@wavework/sdk";
import { createProblems, unlessRefused } from "../../diagnostics/problems.ts";
import { asType, illTyped, unknownInput, writtenInput } from "../../spec/inputs.ts";
import { fromYaml, inside, report } from "../../spec/source.ts";
import type { InputSpec } from "../../spec/spec.ts";
import { describe, isMap, own } from "../../spec/values.ts";

/** Stands where a diagnostic names its file. */
const NAME = "with.inputs";

/** The step's `inputs` map, joined to those that `-i` and `-f` gave. Each mistake is placed in the map's text. */
export function stepInputs(
  text: string,
  declared: Record<string, InputSpec>,
  flagged: Record<string, string>,
): Record<string, Json> {
  const problems = createProblems();
  const written = fromYaml(resolve(NAME), text, problems);
  const inputs = new Map<string, Json>(Object.entries(flagged));
  const map = written?.value ?? {};
  if (written && !isMap(map)) {
    report(written.at, `the step's \`inputs\` must be a map, not ${describe(map)}`, "write NAME: VALUE, one a line");
  } else if (written && isMap(map)) {
    for (const name of Object.keys(map)) {
      const at = inside(written.at, name);
      const input = own(declared, name);
      const value = writtenInput(map, name, input?.type);
      if (!input) {
        const { message, fix } = unknownInput(name, declared);
        report(at, message, fix, "key");
      } else if (inputs.has(name)) report(at, `the input "${name}" is given in \`args\` too`, "remove one", "key");
      else if (value !== null && value !== "" && asType(input.type, value) === undefined) {
        const { message, fix } = illTyped(name, input.type, value);
        report(at, message, fix);
      }
      inputs.set(name, value);
    }
    for (const [name, input] of Object.entries(declared)) {
      if (input.default !== undefined || (inputs.get(name) ?? null) !== null) continue;
      const fix = `add \`${name}: VALUE\` to the step's \`inputs\`, or give it a default in the spec`;
      problems.add(() => ({ message: `the input "${name}" has no value`, fix }));
    }
  }
  return unlessRefused(problems, Object.fromEntries(inputs));
}
