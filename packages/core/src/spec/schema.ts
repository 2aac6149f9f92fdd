// The build turns these into validators and the editor's schema. Other files import only their types.
import type { Json, JsonSchema } from "@wavework/sdk";
import { type Static, type TProperties, type TSchema, Type } from "typebox";

const about = <T extends TSchema>(description: string, schema: T) => Type.Unsafe<Static<T>>({ description, ...schema });
const key = <T extends TSchema>(description: string, schema: T) => Type.Optional(about(description, schema));
const closed = <P extends TProperties>(title: string, properties: P) =>
  Type.Object(properties, { title, additionalProperties: false });
const oneOf = <const Values extends string[]>(...values: Values) => Type.Unsafe<Values[number]>({ enum: values });
const mapOf = <T extends TSchema>(value: T, names?: TSchema) =>
  Type.Unsafe<Record<string, Static<T>>>({ type: "object", additionalProperties: value, propertyNames: names });

/** A union of different JSON types, written as one schema, so that each mistake gives one error. */
const either = <T extends TSchema[]>(...options: T) =>
  Type.Unsafe<Static<T[number]>>({
    ...Object.assign({}, ...options),
    type: options.flatMap((option) => (option as JsonSchema).type),
  });
const oneOrMore = <T extends TSchema>(item: T) => either(item, Type.Array(item));

const text = Type.String();
const words = Type.String({ pattern: "\\S", patternErrorMessage: "is empty" });
const name = Type.String({
  pattern: "^[A-Za-z0-9_-]{1,100}$",
  patternErrorMessage: "must be 1 to 100 letters, digits, - or _",
});
const variable = Type.String({
  pattern: "^[A-Za-z_][A-Za-z0-9_]*$",
  patternErrorMessage: "must be the name of an environment variable",
});
const count = (minimum: number) => Type.Integer({ minimum });
const amount = Type.Number({ minimum: 0 });
const duration = either(Type.Number(), text);
const anything = Type.Unsafe<Json>({});
const options = Type.Unsafe<Record<string, Json>>({ type: "object" });
const secret = either(
  text,
  closed("secret", { env: about("The environment variable that holds the value.", variable) }),
);
const checks = oneOrMore(options);
const fileValue = closed("file reference", {
  file: about("A file that holds the text. Its path starts from this file.", words),
});
/** Its type is text, because the file is read before anything looks at the value. */
const orFile = (schema: TSchema) => Type.Unsafe<string>(either(schema, fileValue));

export type ForEachEntry =
  | string
  | Json[]
  | { files?: string; exclude?: string | string[]; rows?: string; matrix?: Record<string, ForEachEntry> };

const listKeys = {
  files: key("A glob. Each item has path, name, dir, stem, relative and text.", words),
  exclude: key("Globs or folders to leave out of files.", oneOrMore(words)),
  rows: key("A file that fanout could read, such as a CSV. Each item is one of its records.", words),
};
const listWith = (keys: TProperties) =>
  Type.Unsafe<ForEachEntry>(either(words, Type.Array(anything), closed("for_each", keys)));
const forEach = listWith({
  ...listKeys,
  matrix: key("Lists by name. Each item is one combination, as {item.NAME}.", mapOf(listWith(listKeys), name)),
});

const input = closed("input", {
  description: key("What to give.", text),
  type: key("The kind of value. The default is string.", oneOf("string", "number", "boolean", "list", "object")),
  default: key("The value when none is given. An input without one is required.", anything),
});

const provider = closed("provider", {
  type: key(
    "A preset or a plugin's provider. The default is the provider's name if that is one, else openai-compatible.",
    words,
  ),
  base_url: key("The API's address, such as http://localhost:8080/v1.", secret),
  api: key("Which of OpenAI's APIs the server speaks.", oneOf("chat", "responses")),
  api_key: key("The key, best written { env: NAME }. It goes to this provider only.", secret),
  headers: key("Further HTTP headers.", mapOf(secret)),
  concurrency: key("The most requests to this provider at once.", count(1)),
  with: key("The provider type's own options.", options),
});

const tier = closed("tier", {
  model: key("The model's id. The tiers fast, balanced and powerful may leave it out.", words),
  provider: key("A declared provider or a preset. The default is openai.", words),
  effort: key("How hard a reasoning model thinks, such as low or high.", words),
  temperature: key("The sampling temperature.", amount),
  max_output_tokens: key("The most tokens in one reply.", count(1)),
  service_tier: key("Slower service at half the price, on OpenAI and Azure.", oneOf("flex")),
  price: key(
    "In USD per million tokens.",
    closed("price", {
      input: about("For input tokens.", amount),
      output: about("For output tokens.", amount),
      cached: key("For input tokens read from the provider's cache.", amount),
      cache_write: key("For input tokens written to that cache. The default is 1.25 times input.", amount),
    }),
  ),
  fallback: key("The tier to use when this one's provider keeps failing.", words),
});

const tierOrLadder = either(words, Type.Array(words, { minItems: 1 }));

const specialist = closed("specialist", {
  description: key("What it is good at. The supervisor reads this when it assigns tasks.", text),
  instructions: key("What its model is told before each task. May hold {inputs.NAME}.", orFile(text)),
  type: key("Its subagent type. The default is agent.", words),
  tier: key("Its tier, or a list of which each retry takes the next. The default is balanced.", tierOrLadder),
  tools: key("Its tools, in place of its type's: a tool's name, SERVER or SERVER/TOOL.", Type.Array(words)),
  check: key("Checks on the report of each of its tasks.", checks),
  with: key("The subagent type's options.", options),
});

const stepKeys = {
  prompt: key("What to do. May hold {previous}, {inputs.NAME}, {tasks.ID.output} and {item}.", orFile(words)),
  attach: key(
    "Files for the model, as paths or globs in the workspace: images, PDFs, Word, Excel and text. May hold placeholders.",
    either(words, Type.Array(words, { minItems: 1 })),
  ),
  specialist: key("A specialist, or a subagent type used as it is. The default is agent.", words),
  tier: key("A tier, or a list of which each retry takes the next, in place of the specialist's.", tierOrLadder),
  with: key("The subagent type's options.", options),
  schema: key("A JSON Schema, or { file: PATH }. The output is then that JSON value.", options),
  run: key(
    "A command in place of a prompt. Text goes to the shell and takes no placeholders; a list is a program and its arguments, and takes them.",
    either(words, Type.Array(text, { minItems: 1 })),
  ),
  env: key("Environment variables for the command.", mapOf(secret, variable)),
  stdin: key("The command's standard input.", text),
  sandbox: key("false runs the command outside the sandbox.", Type.Boolean()),
};
const step = closed("step", stepKeys);

const task = closed("task", {
  id: key("Letters, digits, - and _. The default is task-N, counted from 1.", name),
  ...stepKeys,
  needs: key("The tasks that it waits for, and whose reports it is handed.", oneOrMore(text)),
  chain: key("Steps that run back to back, each handing {previous} to the next.", Type.Array(step, { minItems: 1 })),
  check: key("Deterministic checks on the report: run, contains, equals, matches, file_exists or a plugin's.", checks),
  done_when: key("Criteria in prose, which a model judges.", orFile(words)),
  if: key("A condition in GitHub Actions' syntax, over inputs, tasks.ID.output and tasks.ID.status.", words),
  for_each: key(
    "Runs the task once an item: a list, a path to one such as inputs.names, { files: GLOB }, { rows: FILE } or { matrix: { NAME: LIST } }.",
    forEach,
  ),
  chunk: key("Makes each item of the for_each a list of up to this many.", count(1)),
  keep: key(
    "Keeps one item of the for_each: the first in the list that is verified, or the one that the judge finds best.",
    oneOf("first", "best"),
  ),
  allow_failure: key(
    "The run goes on if this fails: true, or under for_each a number of items or a share such as 10%.",
    either(Type.Boolean(), amount, text),
  ),
  save: key("A path in the workspace that receives the verified output.", words),
  once: key("Its command is for its own moment only, so the final check doesn't run it again.", Type.Boolean()),
  redo: key("A task upstream. When this one fails, the reason goes to that task, which works again.", words),
  timeout: key("For one attempt: seconds, or text such as 90s, 10m or 1h30m.", duration),
  retries: key(
    "Further attempts after a failed verification, an unusable answer or a timeout. With redo, the most rounds.",
    count(0),
  ),
});

const mcpServer = closed("MCP server", {
  command: key("The program that serves MCP on its standard input and output.", words),
  args: key("The program's arguments.", Type.Array(text)),
  env: key("The program's environment variables.", mapOf(secret, variable)),
  url: key("The address of a server that speaks MCP over HTTP.", secret),
  headers: key("HTTP headers for that server.", mapOf(secret)),
});

const plugin = closed("plugin", {
  use: about("A path, relative to this file, or a package's name.", words),
  with: key("The plugin's options.", options),
});

const limits = closed("limits", {
  concurrency: key("Subagents at work at once. The default is 8.", count(1)),
  wave_size: key("Tasks in a wave; a larger one is split evenly. The default is the concurrency.", count(1)),
  context_chars: key("Characters of each dependency's report that a task is handed. The default is 8000.", count(1)),
  timeout: key("For one attempt of one subagent: seconds, or text such as 90s. The default is 10m.", duration),
  retries: key("Further attempts at a model's task. The default is 1.", count(0)),
  turns: key("Model calls in one attempt. The default is 40.", count(1)),
  searches: key("Uses of web_search in one model call. The default is 5.", count(1)),
  plan_size: key("Tasks in a supervisor's plan. The default is 24.", count(1)),
  replans: key("Times that the supervisor may plan again. The default is 3.", count(0)),
  fixes: key("Rounds of fixing after a review, or of a redo. The default is 2.", count(0)),
  tokens: key("A hard cap on the run's tokens.", count(1)),
  cost_usd: key("A hard cap on the run's cost, in USD.", Type.Number({ exclusiveMinimum: 0 })),
});

const sharedKeys = {
  $schema: key("Where an editor finds this schema.", text),
  providers: key("Where models are reached, by name.", mapOf(provider)),
  tiers: key("Models by name: a model's id, or its settings.", mapOf(either(words, tier))),
  specialists: key(
    "Subagents by name: their settings, or the path of a Markdown agent file.",
    mapOf(either(words, specialist)),
  ),
  mcp: key("MCP servers by name, whose tools a specialist can list.", mapOf(mcpServer, name)),
  plugins: key("Paths or package names, each optionally { use, with }.", Type.Array(either(words, plugin))),
  sandbox: key(
    "Widens the sandbox that commands run in.",
    closed("sandbox", {
      network: key("Lets commands use the network.", Type.Boolean()),
      writable: key("Further folders that commands may write to.", Type.Array(words)),
      env: key("Environment variables for every sandboxed command, a model's too.", mapOf(secret, variable)),
    }),
  ),
  secrets: key("Environment variables whose values are secrets, whatever they look like.", Type.Array(variable)),
  limits: key("Limits on the run.", limits),
};

const topLevel = {
  additionalProperties: false,
  patternProperties: { "^x-": { description: "Free, to hold anchors." } },
};

export const config = Type.Object(sharedKeys, { title: "config", ...topLevel });

export const spec = Type.Object(
  {
    name: key("The default is the file's name.", words),
    description: key("What the spec is for.", text),
    inputs: key("What a run is given, by name.", mapOf(either(input, Type.Null()), name)),
    tasks: key("The tasks. With a goal, they are the first plan.", Type.Array(task)),
    goal: key("What a supervisor is to plan for and reach. May hold {inputs.NAME}.", orFile(words)),
    supervisor: key(
      "Settings for the supervisor of a goal.",
      closed("supervisor", {
        tier: key("Its tier. The default is balanced.", words),
        instructions: key("What it is told besides the goal. May hold {inputs.NAME}.", orFile(text)),
        specialists: key("Those that it may assign tasks to.", Type.Array(words, { minItems: 1 })),
      }),
    ),
    schedule: key(
      "waves waits at a barrier after each wave; eager starts each task as soon as it can.",
      oneOf("waves", "eager"),
    ),
    setup: key(
      "A command that makes a checkout ready, such as npm ci. It runs before the checkout's first command.",
      either(words, Type.Array(text, { minItems: 1 })),
    ),
    context: key(
      "Files of the project's rules, for the planner, the writers and the reviewers. With a writer, the default is AGENTS.md or else CLAUDE.md.",
      oneOrMore(words),
    ),
    check: key("Checks on the finished work.", checks),
    expect: key(
      "How `wavework eval` scores the result: checks, or { judge: CRITERIA }. May hold {case.COLUMN}. No worker sees it.",
      checks,
    ),
    branch: key("A new git branch, on which the changes land as commits. May hold {inputs.NAME}.", words),
    then: key("Tasks that run in order once all else is done, reviewed and landed.", Type.Array(task)),
    review: key("changes reviews a run that changed files; always reviews every run.", oneOf("changes", "always")),
    reuse: key("Answers a model call from an earlier run or batch that made the same request.", Type.Boolean()),
    output: key("A template for the run's result.", words),
    ...sharedKeys,
  },
  { title: "spec", description: "A team of LLM subagents for Wavework to run.", ...topLevel },
);

const reply = either(
  text,
  closed("reply", {
    text: Type.Optional(text),
    json: Type.Optional(anything),
    tools: Type.Optional(Type.Array(closed("tool call", { name: text, input: Type.Optional(anything) }))),
    sources: Type.Optional(Type.Array(closed("source", { url: text, title: Type.Optional(text) }))),
    stop: Type.Optional(oneOf("cut_off", "refused")),
  }),
);
const script = Type.Optional(oneOrMore(reply));

export const replies = Type.Object(
  {
    tasks: Type.Optional(mapOf(oneOrMore(reply))),
    plan: script,
    barrier: script,
    verdicts: script,
    synthesis: script,
    review: script,
    expect: script,
  },
  { title: "replies file", ...topLevel },
);

export type SpecFile = Static<typeof spec>;
export type ConfigFile = Static<typeof config>;
export type RepliesFile = Static<typeof replies>;
export type TaskEntry = Static<typeof task>;
export type StepEntry = Static<typeof step>;
export type SpecialistEntry = Static<typeof specialist>;
export type TierEntry = Static<typeof tier>;
export type CheckEntries = Static<typeof checks>;
