import type { Approval, Awaitable, Json, JsonSchema, Plugin, RunEvent } from "@wavework/sdk";
import type { Replies, ScriptedReply } from "../spec/replies.ts";

export type { Replies, ScriptedReply as Reply };

/** What a spec's YAML would hold. Its paths are relative to the workspace. */
export type SpecObject = { [key: string]: unknown };

export interface ValidateOptions {
  /** Plugins to use beside those that the spec names. */
  plugins?: Plugin[];
  /** Where keys and `{env: NAME}` secrets come from. The default is `process.env`. */
  env?: Record<string, string | undefined>;
}

export interface ResumeOptions extends ValidateOptions {
  /** Where tools and commands work, and runs are stored. The default is the current directory. */
  workspace?: string;
  /** Replaces every tier's provider. */
  provider?: string;
  /** Replaces every tier's model. */
  model?: string;
  /** Replaces every task's tier or ladder. */
  tier?: string;
  schedule?: "waves" | "eager";
  concurrency?: number;
  /** A hard cap on tokens. */
  tokens?: number;
  /** A hard cap on cost. */
  costUsd?: number;
  /** Scripted replies, or the path of a file of them. No model is called. */
  replies?: string | Replies;
  /** The path of a replies file to write from the run. */
  record?: string;
  /** A new git branch for the changes to land on, in place of the spec's. */
  branch?: string;
  /** Whether to answer model calls from earlier runs, whatever the spec says. */
  reuse?: boolean;
  /** Start nothing new after a failure. */
  failFast?: boolean;
  /** `false` runs commands outside the sandbox, even those that a model wrote. */
  sandbox?: boolean;
  /** Aborting it interrupts the run, which can then be resumed. */
  signal?: AbortSignal;
  /** Sees each event. What it throws is only a warning. */
  onEvent?(event: RunEvent): void;
  /** Answers an `approval` task. Without it, the run stops there. `sendsBack` says that a no with a comment sends work back. */
  approve?(task: string, question: string, about: { sendsBack: boolean }): Awaitable<boolean | Approval>;
  /** Answers a `question` task or `ask_user`. Without it, or with an answer that doesn't fit, the run stops there. */
  answer?(task: string, question: string, about: { schema?: JsonSchema }): Awaitable<Json | undefined>;
}

export interface SpecOption {
  /** The spec again, if it was given as an object, since that is not stored. */
  spec?: SpecObject;
}

export interface FollowUpOption {
  /** A follow-up for the run to take up, even if it is done. */
  message?: string;
}

export interface RunOptions extends ResumeOptions {
  /** The spec's inputs. Text is converted to each one's declared type. */
  inputs?: Record<string, Json>;
}

export interface ResumeBatchOptions
  extends Omit<ResumeOptions, "record" | "branch" | "onEvent" | "approve" | "answer">,
    SpecOption {
  /** Run only the first rows. A later resume without it runs the rest. */
  limit?: number;
  /** The URL of a Redis, through which the rows go to workers. */
  queue?: string;
}

export interface FanoutOptions extends Omit<ResumeBatchOptions, "spec">, Pick<RunOptions, "inputs"> {
  /** Send model calls through the providers' batch services. */
  batchApi?: boolean;
  /** The path of the file of rows. */
  items: string;
  /** The sheet to read, if the workbook has several. */
  sheet?: string;
  /** The column that fills an input, by the input's name. */
  map?: Record<string, string>;
}

export interface ResultsOptions extends Pick<ResumeBatchOptions, "workspace" | "queue" | "env"> {
  /** Only the rows with this status. */
  status?: "done" | "failed" | "pending";
  /** A key for each field of the output, in place of `output`. */
  flatten?: boolean;
}

export interface EvaluateOptions extends Omit<FanoutOptions, "items" | "tier" | "failFast" | "queue" | "batchApi"> {
  /** The path of the file of cases. */
  cases: string;
  /** Every spec runs on each of these. One may be a ladder, such as "fast,powerful". */
  tiers?: string[];
  /** How often each case is run. */
  repeat?: number;
  /** The evaluation fails if a variant passes less than this share of the cases. */
  minPass?: number;
  /** How far a recommended choice may fall short of any tier's pass rate, as a share. The default is 0.02. */
  margin?: number;
  /** The id of an earlier evaluation. This one fails if a variant is worse than that. */
  baseline?: string;
}
