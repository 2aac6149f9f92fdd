import { dirname, resolve } from "node:path";
import type { Json } from "@wavework/sdk";
import type { ValueTemplate } from "../graph/task.ts";
import { traitsOf } from "../graph/traits.ts";
import { checkOptions } from "../spec/check-options.ts";
import type { Path } from "../spec/locate.ts";
import { inside, report, type Spot } from "../spec/source.ts";
import { asOptions, branches, keepSpellings, schemasAt } from "../spec/spelling.ts";
import { isMap, own } from "../spec/values.ts";
import { compileValue, isTypedAt } from "./compile-template.ts";
import { compileTextOfKind } from "./compile-text-kind.ts";
import type { Context, NestedUse, Reach } from "./context.ts";

/** One `with`: a specialist's, a task's or a step's. */
export interface OptionLayer {
  values: Record<string, Json>;
  templates: Record<string, ValueTemplate>;
  at: Spot;
}

const shellAdvice = (placeholder: string) => `hand "${placeholder}" over in another option, which no shell reads`;

export const NO_OPTIONS: ValueTemplate = { map: {} };

/** `at` is the spot of the map that holds the `with`. */
export function optionLayers(
  written: Record<string, Json> | undefined,
  type: string,
  holder: Spot,
  reach: Reach,
): OptionLayer[] {
  const subagent = reach.context.registry.subagents.get(type);
  if (!written || !subagent || Object.keys(written).length === 0) return [];
  const at = inside(holder, "with");
  if (!subagent.input) {
    report(
      at,
      `the subagent type "${type}" takes no options`,
      "remove it; values reach a prompt through placeholders",
      "key",
    );
    return [];
  }
  const values = asOptions(written, subagent.input) as Record<string, Json>;
  const { runsSpec, textKinds = {} } = subagent;
  const inputs = runsSpec?.inputs && written[runsSpec.inputs];
  if (runsSpec?.inputs && isMap(inputs)) values[runsSpec.inputs] = keepSpellings(inputs);

  const schemas = branches(subagent.input);
  const templates = Object.fromEntries(
    Object.entries(values).map(([name, value]): [string, ValueTemplate] => {
      const [kind, valueAt] = [own(textKinds, name), inside(at, name)];
      if (kind && typeof value === "string") return [name, compileTextOfKind(kind, value, valueAt, reach, shellAdvice)];
      return [name, compileValue(value, valueAt, reach, schemasAt(schemas, values, name))];
    }),
  );
  // A run resolves a nested spec's path from the spec's folder, but this one was written from the config's.
  const path = runsSpec && values[runsSpec.path];
  if (runsSpec && typeof path === "string" && at.source !== reach.context.at.source) {
    templates[runsSpec.path] = { json: resolve(dirname(at.source.file), path) };
  }
  return [{ values, templates, at }];
}

/** Lays each `with` over the one before, and checks the result. Unless `whole`, a task may still add to it. */
export function mergeOptions(
  layers: OptionLayer[],
  type: string,
  holder: Spot,
  context: Context,
  whole: boolean,
): ValueTemplate {
  const { input, runsSpec } = traitsOf(context.registry, { type });
  if (!input) return NO_OPTIONS;
  const values = Object.fromEntries(layers.flatMap((layer) => Object.entries(layer.values)));
  const templates = Object.fromEntries(layers.flatMap((layer) => Object.entries(layer.templates)));
  const spotOf = (path: Path) => {
    const layer = layers.findLast((each) => Object.hasOwn(each.values, path[0] ?? "")) ?? layers.at(-1);
    return inside(layer?.at ?? inside(holder, "with"), ...path);
  };
  const { required, ...partial } = input;
  const isTyped = (path: Path) => isTypedAt({ map: templates }, path);
  context.later.push(() => checkOptions(values, whole || !required ? input : partial, spotOf, isTyped));

  const path = runsSpec && typeof values[runsSpec.path] === "string" && templates[runsSpec.path];
  if (path) {
    const { inputs: name } = runsSpec;
    const given = name !== undefined && whole && !isTyped([name]) && { value: values[name], at: spotOf([name]) };
    const inputs = given ? { ...given, value: isMap(given.value) ? given.value : {} } : undefined;
    noteNestedSpec(path, spotOf([runsSpec.path]), inputs, context);
  }
  return { map: templates };
}

/** Has the spec that a task runs loaded and checked with this one. `inputs` is absent if only the run will know them. */
function noteNestedSpec(path: ValueTemplate, at: Spot, inputs: NestedUse["inputs"], context: Context): void {
  if ("json" in path) {
    context.nested.push({ file: resolve(dirname(at.source.file), String(path.json)), at, inputs });
    return;
  }
  report(
    at,
    "the path of a spec takes no placeholders, since it is checked before the run",
    "write a task for each spec, and choose with if",
  );
}
