// JavaScript callers have no compiler, and a misspelt or ill-typed cap would otherwise be no cap at all.

import { isExactNumber } from "@wavework/sdk";
import { type Diagnostic, Refusal, refuse } from "../diagnostics/diagnostic.ts";
import { nearest } from "../diagnostics/nearest.ts";
import { ROLE_LISTS } from "../spec/replies.ts";
import { describe, isMap, own } from "../spec/values.ts";
import type { FollowUpOption, RunOptions } from "./options.ts";

interface Kind {
  noun: string;
  fits(value: unknown): boolean;
}

type Kinds = Record<string, Kind>;

const isText = (value: unknown): value is string => typeof value === "string" && value !== "";
/** Not a Map, a URL or a promise, whose content is not in its keys. */
const isRecord = (value: unknown): value is Record<string, unknown> =>
  isMap(value) && Object.prototype.toString.call(value) === "[object Object]";

const TEXT: Kind = { noun: "text", fits: (value) => typeof value === "string" };
const BOOLEAN: Kind = { noun: "true or false", fits: (value) => typeof value === "boolean" };
const FUNCTION: Kind = { noun: "a function", fits: (value) => typeof value === "function" };
const COUNT: Kind = {
  noun: "a whole number above zero",
  fits: (value) => Number.isInteger(value) && Number(value) > 0,
};

const OPTIONS: Record<keyof (RunOptions & FollowUpOption), Kind> = {
  inputs: { noun: "an object of values by name", fits: isRecord },
  plugins: { noun: "a list of plugins", fits: Array.isArray },
  env: {
    noun: "an object of texts by name",
    fits: (env) => isRecord(env) && Object.values(env).every((value) => value === undefined || TEXT.fits(value)),
  },
  workspace: TEXT,
  provider: TEXT,
  model: TEXT,
  tier: TEXT,
  schedule: { noun: '"waves" or "eager"', fits: (value) => value === "waves" || value === "eager" },
  concurrency: COUNT,
  tokens: COUNT,
  costUsd: { noun: "a number above zero", fits: (value) => Number.isFinite(value) && Number(value) > 0 },
  replies: { noun: "a path or an object", fits: (value) => isText(value) || isRecord(value) },
  record: TEXT,
  branch: TEXT,
  reuse: BOOLEAN,
  failFast: BOOLEAN,
  sandbox: BOOLEAN,
  signal: { noun: "an AbortSignal", fits: (value) => typeof Object(value).addEventListener === "function" },
  onEvent: FUNCTION,
  approve: FUNCTION,
  answer: FUNCTION,
  message: TEXT,
};

function shown(value: unknown): string {
  if (typeof value === "function") return "a function";
  if (typeof value === "number") return String(value);
  if (typeof value === "bigint" || typeof value === "symbol") return `a ${typeof value}`;
  if (!isMap(value)) return describe(value);
  return isRecord(value) ? "an object" : `an instance of ${Object(value).constructor?.name}`;
}

const ON_RESUME: Kinds = { spec: { noun: "a spec as an object", fits: isRecord } };
const { workspace, env, record, branch, onEvent, approve, answer, message, ...FOR_ROWS } = OPTIONS;
const FOR_STORE: Kinds = { workspace, env, queue: TEXT };
const FOR_BATCH: Kinds = { ...FOR_ROWS, ...FOR_STORE, limit: COUNT };

const FOR_FILE: Kinds = {
  sheet: TEXT,
  map: { noun: "an object of columns by input", fits: (map) => isRecord(map) && Object.values(map).every(isText) },
};

const SHARE: Kind = {
  noun: "a share from 0 to 1",
  fits: (value) => typeof value === "number" && value >= 0 && value <= 1,
};
const { tier, failFast, queue, ...FOR_CASES } = FOR_BATCH;
const FOR_EVALUATION: Kinds = {
  ...FOR_CASES,
  ...FOR_FILE,
  cases: TEXT,
  tiers: { noun: "a list of names", fits: (tiers) => Array.isArray(tiers) && tiers.every(isText) },
  repeat: COUNT,
  minPass: SHARE,
  margin: SHARE,
  baseline: TEXT,
};

const BATCH_OPTIONS = {
  fanout: { ...FOR_BATCH, ...FOR_FILE, items: TEXT, batchApi: BOOLEAN },
  resumeBatch: { ...FOR_BATCH, ...ON_RESUME },
  results: {
    ...FOR_STORE,
    status: { noun: '"done", "failed" or "pending"', fits: (value) => /^(done|failed|pending)$/.test(String(value)) },
    flatten: BOOLEAN,
  },
} satisfies Record<string, Kinds>;

/** For the functions that take a spec. */
export function checkSpecArguments(name: string, spec: unknown, options: unknown): void {
  checkSpec(name, spec);
  checkOptions(name, options, OPTIONS);
  if (Object(options).message !== undefined)
    refuse(`${name}() takes no message`, "follow a run up with resume(id, { message })");
}

function checkSpec(name: string, spec: unknown): void {
  if (isRecord(spec) && ("tasks" in spec || "goal" in spec)) {
    const fault = notJson(spec, []);
    if (fault) refuse(`the spec holds ${fault}, which is not JSON`, "give code with the option plugins");
  } else if (!isText(spec) || spec.includes("\n")) {
    const given = isText(spec) ? "its text" : shown(spec);
    const fix = spec instanceof URL ? "convert it with fileURLToPath" : `write ${name}("spec.yaml", { …options })`;
    refuse(`${name}() takes the path of a spec file first, or a spec with tasks or a goal, not ${given}`, fix);
  }
}

export function checkBatchArguments(name: keyof typeof BATCH_OPTIONS, first: unknown, options: unknown): void {
  if (name === "fanout") checkSpec(name, first);
  else if (first !== undefined && !isText(first))
    refuse(`${name}() takes the id of a batch first, not ${shown(first)}`, `write ${name}(result.batch, { …options })`);
  checkOptions(name, options, BATCH_OPTIONS[name]);
  if (name === "resumeBatch" && Object(options).inputs)
    refuse("a resumed batch keeps its inputs", "for others, start one with fanout()");
  if (name === "fanout" && !Object(options).items) refuse('fanout() needs the option "items"', "give the file of rows");
}

export function checkEvaluateArguments(specs: unknown, options: unknown): void {
  const paths = [specs].flat();
  if (!paths.length || !paths.every(isText))
    refuse(`evaluate() takes the path of a spec file first, or a list of them, not ${shown(specs)}`);
  checkOptions("evaluate", options, FOR_EVALUATION);
  if (!Object(options).cases) refuse('evaluate() needs the option "cases"', "give the file of cases");
}

export function checkResumeArguments(id: unknown, options: unknown): void {
  if (id !== undefined && typeof id !== "string") {
    const fix = "write resume(result.run, { …options }), or resume(undefined, { …options }) for the latest run";
    refuse(`resume() takes the id of a run first, not ${shown(id)}`, fix);
  }
  checkOptions("resume", options, { ...OPTIONS, ...ON_RESUME });
}

/** The functions for runs accept one another's options, so that a program can hand one object to them all. */
function checkOptions(name: string, options: unknown, kinds: Kinds): void {
  if (!isRecord(options)) refuse(`${name}() takes an object of options second, not ${shown(options)}`);
  const diagnostics: Diagnostic[] = [];
  for (const [key, value] of Object.entries(options)) {
    if (value === undefined) continue;
    const kind = own(kinds, key);
    if (!kind)
      diagnostics.push({ message: `${name}() has no option "${key}"`, fix: adviseOnOption(key, Object.keys(kinds)) });
    else if (!kind.fits(value))
      diagnostics.push({ message: `the option "${key}" must be ${kind.noun}, not ${shown(value)}` });
  }
  if (isRecord(options.inputs)) diagnostics.push(...inputFaults(options.inputs));
  if (isRecord(options.replies)) diagnostics.push(...replyFaults(options.replies));
  if (diagnostics.length > 0) throw new Refusal(diagnostics);
}

function adviseOnOption(key: string, known: string[]): string {
  const near = key === "cwd" ? "workspace" : nearest(key, known);
  if (near) return `did you mean "${near}"?`;
  return `an input goes under inputs: { ${key}: … }; the options are ${known.join(", ")}`;
}

function inputFaults(inputs: Record<string, unknown>): Diagnostic[] {
  return Object.entries(inputs).flatMap(([name, value]) => {
    const fault = notJson(value, []);
    const fix = "give text, numbers, booleans, lists and plain objects";
    return fault ? [{ message: `the input "${name}" holds ${fault}, which is not JSON`, fix }] : [];
  });
}

/** Describes the first part of a value that JSON cannot hold, if there is one. */
function notJson(value: unknown, ancestors: unknown[]): string | undefined {
  if (value === undefined || value === null || TEXT.fits(value) || BOOLEAN.fits(value)) return undefined;
  if (Number.isFinite(value) || isExactNumber(value)) return undefined;
  if (ancestors.includes(value)) return "itself";
  if (!Array.isArray(value) && !isRecord(value)) return shown(value);
  return Object.values(value)
    .map((entry) => notJson(entry, [...ancestors, value]))
    .find(Boolean);
}

function replyFaults({ tasks = {}, ...roles }: Record<string, unknown>): Diagnostic[] {
  const fix = 'write replies: { tasks: { ID: ["the reply"] } }';
  const unknown = Object.keys(roles).find((key) => !ROLE_LISTS.some((list) => list === key));
  if (unknown) return [{ message: `the option "replies" has no key "${unknown}"`, fix }];
  if (!isRecord(tasks)) return [{ message: `replies.tasks must be an object, not ${shown(tasks)}`, fix }];
  const isReply = (reply: unknown) => TEXT.fits(reply) || isRecord(reply);
  return [...Object.entries(tasks), ...Object.entries(roles)]
    .filter(([, script]) => !Array.isArray(script) || !script.every(isReply))
    .map(([name]) => ({ message: `the replies for "${name}" must be a list of texts or objects`, fix }));
}
