import type { Json, JsonSchema, TaskStatus } from "@wavework/sdk";

/** A placeholder. Outside a chain, `{previous}` has already become the task that it stands for. */
export type Reference = {
  path: string[];
  /** It stands in a regular expression, where its value matches only itself. */
  inPattern?: boolean;
} & ({ root: "previous" | "item" | "case" } | { root: "inputs" | "tasks"; name: string });

/** Text in which the placeholders have been found, once and for all. */
export type Template = (string | Reference)[];

/** A JSON value whose strings may hold placeholders. */
export type ValueTemplate =
  | { json: Json }
  | { text: Template }
  /** A lone placeholder where no text is taken. It gives its value itself, or text read as one of these JSON types. */
  | { text: [Reference]; types: string[] }
  | { list: ValueTemplate[] }
  | { map: Record<string, ValueTemplate> };

/** What placeholders and conditions read. */
export interface Scope {
  inputs: Record<string, Json>;
  /** A skipped task's output is the empty string. */
  task(id: string): { status: TaskStatus; output: Json };
  item?: Json;
  previous?: Json;
  /** Under `expect`: the columns of the case. */
  case?: Json;
}

export interface CheckUse {
  /** A registered check. */
  name: string;
  input: ValueTemplate;
  /** The final check doesn't run it again. */
  once?: boolean;
  /** These three are for a check that runs commands. */
  timeoutMs?: number;
  env?: ValueTemplate;
  retries?: number;
}

/** One entry of `expect`: a check, or criteria for a judge. */
export type Expectation = CheckUse | { criteria: Template; tier?: string };

export interface Tiered {
  /** That of the first attempt. */
  tier: string;
  /** Two tiers or more, of which `tier` is the first. Each retry takes the next. */
  ladder?: string[];
}

export interface Specialist extends Tiered {
  name: string;
  /** A registered subagent type. */
  type: string;
  /** Its own, or else its type's. */
  description: string;
  /** Its own, without its type's. */
  instructions: Template;
  /** Its own list, or else its type's. MCP tools stay as written: `SERVER`, `SERVER/TOOL` or `*`. */
  tools: string[];
  /** The list is the spec's own, not the type's default. */
  listsTools: boolean;
  /** Its tools were chosen for another program, so it goes without one that its provider lacks. */
  fromAgentFile?: boolean;
  checks: CheckUse[];
  options: ValueTemplate;
  /** The schema of what its type outputs when a task has none, if the type says. */
  output?: JsonSchema;
}

/** One subagent's work. A `run` is a step of the type `command`, with `{run, env, stdin, sandbox}` as its options. */
export interface Step extends Tiered {
  specialist: Specialist;
  prompt: Template;
  /** Paths and globs. */
  attach?: Template[];
  /** The specialist's `with`, overlaid by the task's and the step's. */
  options: ValueTemplate;
  schema?: JsonSchema;
}

export interface Condition {
  /** As written. */
  source: string;
  /** It calls `always()`, `failure()` or the like, so the rules for skipping give way to it. */
  decidesStatus: boolean;
  /** The path of each value that it reads, from `inputs` or `tasks` on. */
  reads: string[][];
  /** `failed` says whether anything upstream failed. May throw, as `fromJSON` does on bad text. */
  holds(scope: Scope, failed: boolean): boolean;
}

export type ListSource =
  | { list: ValueTemplate }
  | { from: Reference }
  /** `withText` says that the task uses each file's text. */
  | { files: Template; exclude: Template[]; withText: boolean }
  /** `fields` are those that the task names. */
  | { rows: Template; fields: FieldsRead };

export type ItemSource = ListSource | { matrix: Record<string, ItemSource> };

export interface Task {
  id: string;
  /** One, or a chain. */
  steps: Step[];
  /** As written: the tasks whose reports it is handed. */
  needs: string[];
  /** Every task that it waits for: `needs`, and all that it refers to. */
  dependencies: string[];
  /** Those of all its specialists, then its own. They test the last step's report. */
  checks: CheckUse[];
  doneWhen?: Template;
  condition?: Condition;
  items?: ItemSource;
  /** Each item is a list of up to this many. */
  chunk?: number;
  /** Only one of its items counts. */
  keep?: "first" | "best";
  /** How many of its units may fail, as a count or as a percentage of them. */
  mayFail?: { count: number } | { percent: number };
  /** The task upstream to which it sends work back. `retries` then counts those rounds. */
  redo?: string;
  /** Under `then`: the task above, which it waits for though it may have no use for it. */
  follows?: string;
  save?: Template;
  timeoutMs?: number;
  retries?: number;
  /** The final check doesn't run its commands again. */
  once?: boolean;
  /** The supervisor wrote it. */
  planned?: boolean;
  /** The failed tasks that it stands in for. */
  replaces?: string[];
}

/** Tasks with no cycle and no dangling dependency. */
export interface Graph {
  /** In the order that they were written. */
  tasks: Map<string, Task>;
  /** The tasks that wait for this one. */
  dependants(id: string): readonly string[];
}

/** The task whose output a `for_each` takes its list from, if any. */
export const sourceTaskOf = ({ items }: Task): string | undefined =>
  items && "from" in items && items.from.root === "tasks" ? items.from.name : undefined;

/** All of a check that may hold a placeholder or name a variable. */
export const valuesOf = ({ input, env }: CheckUse): ValueTemplate[] => (env ? [input, env] : [input]);

/** What a task reads from a record: the fields that it names, which a column may spell more loosely, or all of it. */
export interface FieldsRead {
  named: string[];
  all: boolean;
}
