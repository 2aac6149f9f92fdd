import type { Json } from "@wavework/sdk";
import { suggest } from "../diagnostics/nearest.ts";
import type { Program } from "../graph/program.ts";
import { asType, illTyped } from "../spec/inputs.ts";
import { shownPath } from "../spec/read-text.ts";
import { inside, report, type Written } from "../spec/source.ts";
import { isSecretName, own } from "../spec/values.ts";
import { candidatesIn } from "./placeholders.ts";

/** Checks a task's `with.inputs` against the spec that it runs, as far as the values are known before the run. */
export function checkNestedInputs(
  { inputs, file }: Program,
  { value: given, at }: Written<Record<string, Json>>,
): void {
  for (const [name, value] of Object.entries(given)) {
    const input = own(inputs, name);
    const known = !isSecretName(value) && (typeof value !== "string" || candidatesIn(value, {}).length === 0);
    if (!input)
      report(inside(at, name), `${shownPath(file)} has no input "${name}"`, suggest(name, Object.keys(inputs)), "key");
    else if (known && asType(input.type, value) === undefined) {
      const { message, fix } = illTyped(name, input.type, value);
      report(inside(at, name), message, fix);
    }
  }
  for (const [name, input] of Object.entries(inputs)) {
    if (input.default !== undefined || Object.hasOwn(given, name)) continue;
    report(at, `${shownPath(file)} needs the input "${name}"`, `give it under with: inputs: { ${name}: … }`);
  }
}
