import { dirname, resolve } from "node:path";
import type { Json } from "@wavework/sdk";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Registry } from "../registry/registry.ts";
import type { InputSpec, Settings } from "../spec/spec.ts";
import type { RecordReader } from "./items.ts";
import type { CheckUse, Expectation, Graph, Specialist, Step, Task, Template, ValueTemplate } from "./task.ts";

/** A spec that has passed every check that needs no key and no network. */
export interface Program extends Settings {
  /** The spec's absolute path. */
  file: string;
  name: string;
  description?: string;
  inputs: Record<string, InputSpec>;
  registry: Registry;
  /** The declared specialists, and each subagent type used as it is. */
  specialists: Map<string, Specialist>;
  /** The written tasks. */
  graph: Graph;
  /** The tasks under `then`, in order. */
  afterwards: Task[];
  /** Present when the spec has a `goal`. */
  supervisor?: { goal: Template; tier: string; instructions: Template; specialists: Specialist[] };
  /** The command that makes a checkout ready. */
  setup?: ValueTemplate;
  /** The spec's `sandbox.env`, laid over the config's. */
  sandboxEnv: Record<string, ValueTemplate>;
  /** The paths under `context`, if the spec has that key. */
  ruleFiles?: string[];
  branch?: Template;
  checks: CheckUse[];
  /** Only an evaluation reads it. */
  expect: Expectation[];
  /** The absolute paths of the files that `expect` includes. */
  expectFiles: string[];
  output?: Template;
  /** The specs that its `spec` tasks run, by absolute path. */
  nested: Map<string, Program>;
  /** The absolute path of every file that it was made from: specs, config, agent files, included files and plugins, nested ones too. */
  sources: string[];
  /** The spec's text. */
  text: string;
  /** The text of each file that the spec includes with `{ file: PATH }`, by absolute path. */
  included: Record<string, string>;
  readRecords: RecordReader;
  /** The project's config, if it has one. */
  config?: { file: string; value: Json };
  /** Identifies each `plugins` entry that the registry holds, so that a nested spec doesn't load it again. */
  pluginUses: string[];
  /** Warnings from loading it and its nested specs, such as that an agent file's unknown tools were left out. */
  notices: string[];
  /** The values of the secrets that its plugins were given, nested ones too. */
  secrets: string[];
  /** Its plugins' secrets that are not set, nested ones too. They refuse a run, but leave the spec valid. */
  unset: Diagnostic[];
}

/** All of a spec's written tasks, those under `then` too. */
export const writtenTasks = ({ graph, afterwards }: Program): Task[] => [...graph.tasks.values(), ...afterwards];

/** The variables under `secrets` in a spec and those nested in it, as a journal stores them: absent if there are none. */
export function secretVariablesIn({ secretVariables, nested }: Program): string[] | undefined {
  const all = [...secretVariables, ...[...nested.values()].flatMap((inner) => secretVariablesIn(inner) ?? [])];
  return all.length ? all : undefined;
}

/** The nested spec that a step runs, if its type says which. */
export function specRunBy(
  { specialist, options }: Pick<Step, "specialist" | "options">,
  { file, nested, registry }: Program,
): Program | undefined {
  const { runsSpec } = registry.subagents.get(specialist.type) ?? {};
  const path = runsSpec && "map" in options ? options.map[runsSpec.path] : undefined;
  return path && "json" in path ? nested.get(resolve(dirname(file), String(path.json))) : undefined;
}
