export type { Approval, Json, Plugin, RunEvent, RunStatus, TaskStatus } from "@wavework/sdk";
export { type Diagnostic, Refusal } from "../diagnostics/diagnostic.ts";
export type { RunResult, TaskResult } from "../journal/result.ts";
export type { Usage } from "../journal/state.ts";
export type { BatchResult } from "../views/batch.ts";
export type { EvaluationResult } from "../views/evaluation/stored.ts";
export { evaluate, fanout, results, resumeBatch } from "./fanout.ts";
export type {
  EvaluateOptions,
  FanoutOptions,
  FollowUpOption,
  Replies,
  Reply,
  ResultsOptions,
  ResumeBatchOptions,
  ResumeOptions,
  RunOptions,
  SpecObject,
  SpecOption,
  ValidateOptions,
} from "./options.ts";
export { type Plan, plan } from "./plan.ts";
export { resume, run } from "./run.ts";
export { validate } from "./validate.ts";
