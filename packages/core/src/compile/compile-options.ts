import { dirname, resolve } from "node:path";
import type { Json } from "@wavework/sdk";
import type { ValueTemplate } from "../graph/task.ts";
import { checkOptions } from "../spec/check-options.ts";
import type { Path } from "../spec/locate.ts";
import { inside, report, type Spot } from "../spec/source.ts";
import { asOptions, branches, keepSpellings } from "../spec/spelling.ts";
import { isMap } from "../spec/values.ts";
import { compileEntries, isTypedAt } from "./compile-template.ts";
import type { Context, Reach } from "./context.ts";

/** One `with`: a specialist's, a task's or a step's. */
export interface OptionLayer {
  values: Record<string, Json>;
  templates: Record<string, ValueTemplate>;
  at: Spot;
}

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
  if (type === "spec" && isMap(written.inputs)) values.inputs = keepSpellings(written.inputs);
  const templates = compileEntries(values, at, reach, branches(subagent.input));
  // A run resolves the path from the spec's folder, but it was written from the config's.
  if (type === "spec" && typeof values.path === "string" && at.source !== reach.context.at.source) {
    templates.path = { json: resolve(dirname(at.source.file), values.path) };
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
  const input = context.registry.subagents.get(type)?.input;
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

  if (type === "spec" && templates.path && typeof values.path === "string") {
    const at = spotOf(["path"]);
    if ("json" in templates.path) {
      const file = resolve(dirname(at.source.file), String(templates.path.json));
      const value = isMap(values.inputs) ? values.inputs : {};
      context.nested.push({
        file,
        at,
        inputs: whole && !isTyped(["inputs"]) ? { value, at: spotOf(["inputs"]) } : undefined,
      });
    } else
      report(
        at,
        "the path of a spec takes no placeholders, since it is checked before the run",
        "write a task for each spec, and choose with if",
      );
  }
  return { map: templates };
}
