import type { Json, JsonSchema } from "@wavework/sdk";
import type { parseCondition } from "../graph/condition.ts";
import type { Task } from "../graph/task.ts";
import type { Registry } from "../registry/registry.ts";
import type { Spot } from "../spec/source.ts";
import type { InputSpec, Settings } from "../spec/spec.ts";

/** A step of the type `spec`, as it was written. */
export interface NestedUse {
  /** Absolute. */
  file: string;
  at: Spot;
  /** Left out where a task may still add to them. */
  inputs?: { value: Record<string, Json>; at: Spot };
}

/** What the parts of one spec are compiled against. */
export interface Context {
  /** The top of the spec. */
  at: Spot;
  registry: Registry;
  settings: Settings;
  inputs: Record<string, InputSpec>;
  /** Every written task's id, known before any is compiled. */
  ids: Set<string>;
  /** Some id was itself a mistake, so an unknown one may be no further mistake. */
  lostIds: boolean;
  /** The spec has `expect` or is part of an evaluation, so `{case.COLUMN}` in it is meant as a placeholder. */
  isEvaluated?: boolean;
  /** Filled in as they are compiled. */
  tasks: Map<string, Task>;
  /** Checks that must wait until every task is compiled, or that may have to load something. */
  later: (() => void | Promise<void>)[];
  /** One object for all equal schemas, so that each is checked and compiled once. */
  schemas: Map<string, JsonSchema>;
  nested: NestedUse[];
  notices: string[];
  /** Never filled in: it only tells whether `${NAME}` was likely meant to be. */
  env: Record<string, string | undefined>;
  /** Loaded only when a task has an `if`. */
  parseCondition?: typeof parseCondition;
}

/** What the text in one part of a spec may refer to. */
export interface Reach {
  context: Context;
  /** Gathers the tasks referred to, each with where it first was. Left out where only inputs may be. */
  uses?: Map<string, { at: Spot; text: string }>;
  /** The task that `{previous}` stands for; in a chain, the shape of the step before; or why there is neither. */
  previous?: { task: string } | { shape: JsonSchema } | { problem: string; fix: string };
  /** Present under `for_each`. Returns the items' shape, once every task is compiled. */
  item?: () => JsonSchema;
  /** Under `expect`, where `{case.COLUMN}` is a placeholder. */
  hasCase?: boolean;
  /** Gathers the path of each value that is read from the item. */
  itemReads?: string[][];
}
