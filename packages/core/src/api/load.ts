import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Plugin, stringifyJson } from "@wavework/sdk";
import { type LoadOptions, loadProgram } from "../compile/load-program.ts";
import { refuse } from "../diagnostics/diagnostic.ts";
import type { Program } from "../graph/program.ts";
import { realWorkspace } from "../host/engine.ts";
import { overridesIn } from "../run/overrides.ts";
import { builtins } from "./builtins.ts";
import type { ResumeOptions, SpecObject, SpecOption } from "./options.ts";

const readRecords: LoadOptions["readRecords"] = async (...args) =>
  (await import("../fanout/records.ts")).readRecords(...args);

type Loading = ResumeOptions & Pick<LoadOptions, "isTrial">;

export function loadOptions({ env = process.env, plugins = [], isTrial, ...options }: Loading): LoadOptions {
  return { env, plugins: [...builtins(env), ...plugins], overrides: overridesIn(options), readRecords, isTrial };
}

/** Stands for the file of a spec that a program gave as an object. */
const SPEC_OBJECT = "(spec object)";

export async function load(spec: string | SpecObject, options: Loading = {}): Promise<Program> {
  if (options.plugins?.length) await checkPlugins(options.plugins);
  if (typeof spec === "string") return loadProgram(spec, loadOptions(options));
  const file = join(realWorkspace(options.workspace), SPEC_OBJECT);
  return loadProgram(file, loadOptions(options), stringifyJson(spec, 2));
}

/** The spec that a stored run or batch goes on with: its file as it now is, or its object, given again. */
export function specToResume(root: string, stored: string, { spec }: SpecOption): string | SpecObject {
  if (stored === SPEC_OBJECT)
    return (
      spec ??
      refuse("the spec was given as an object, which is not stored", "a program can resume it, with the option spec")
    );
  if (spec) refuse(`the spec is the file ${stored}`, 'leave out the option "spec", and edit that file');
  const file = resolve(root, stored);
  if (!existsSync(file)) refuse(`the run's spec, ${stored}, is gone`, "put it back, or start a new run");
  return file;
}

/** A program's plugin objects are held to the same rules as those that a spec names. */
async function checkPlugins(plugins: Plugin[]): Promise<void> {
  const { pluginFaults } = await import("../registry/plugin-faults.ts");
  const loaded = builtins({});
  for (const plugin of plugins) {
    if (typeof plugin === "function") refuse("`plugins` takes plugin objects", "call the function with its options");
    const [fault] = pluginFaults(plugin, loaded);
    if (fault) refuse(`plugin "${plugin?.name}" ${fault}`);
    loaded.push(plugin);
  }
}
