import type { Registry } from "../registry/registry.ts";
import type { InputSpec, Settings } from "../spec/spec.ts";
import type { CheckUse, Graph, Specialist, Template } from "./task.ts";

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
  /** Present when the spec has a `goal`. */
  supervisor?: { goal: Template; tier: string; instructions: Template; specialists: Specialist[] };
  checks: CheckUse[];
  output?: Template;
  /** The specs that its `spec` tasks run, by absolute path. */
  nested: Map<string, Program>;
  /** The absolute path of every file that it was made from: specs, config, agent files and plugins, nested ones too. */
  sources: string[];
  /** The spec's text. */
  text: string;
}
