// The events that plugins and programs see. The journal stores more, in a format that may change between releases.
import type { Json, JsonSchema } from "./json.ts";
import type { ModelReply, TokenUsage } from "./provider.ts";

export type RunStatus = "done" | "failed" | "stopped" | "interrupted";
export type TaskStatus = "done" | "failed" | "skipped" | "pending";

/** A task, or one item of it. A task of a nested spec is named `PARENT/ID`. */
export interface UnitRef {
  task: string;
  item?: number;
}

/** One step of a unit's chain. An event at this place is about the step's latest attempt. */
export interface StepRef extends UnitRef {
  /** Counted from 0, and left out for the first. */
  step?: number;
}

/** The calls that supervise a run rather than do a task. */
export type Role = "plan" | "barrier" | "verdicts" | "synthesis" | "expect";

/** Who made a model call. */
export type Caller = (StepRef & { role?: undefined }) | { role: Role; task?: undefined };

/** The flags that a resumed run keeps. */
export interface StoredOptions {
  provider?: string;
  model?: string;
  tier?: string;
  schedule?: "waves" | "eager";
  replies?: string;
  concurrency?: number;
  tokens?: number;
  costUsd?: number;
  sandbox?: boolean;
  branch?: string;
  reuse?: boolean;
}

export interface TaskOutline {
  id: string;
  specialist: string;
  needs: string[];
  /** Who put it in the run, if the spec did not. */
  by?: "supervisor" | "review";
  /** Its subagent type reviews work. */
  reviews?: boolean;
  /** The task that it sends work back to. */
  redo?: string;
  /** It is under `then`. */
  afterwards?: boolean;
}

export interface PlannedTask {
  id: string;
  specialist: string;
  prompt: string;
  needs: string[];
  done_when: string;
  replaces: string[];
}

/** What an attempt depends on. Finished work is kept for as long as all of it stays the same. */
export interface Basis {
  prompt: string;
  /** Hashes of the specialist, of the `with` options or command, and of the schema. */
  specialist?: string;
  options?: string;
  schema?: string;
}

export interface Verdict {
  pass: boolean;
  reason: string;
  /** The check or judge broke, so nothing is known about the report. Never a pass. */
  broken?: boolean;
}

/** Why work is sent back. */
export interface Objection {
  /** The task or item that sends it. Absent for the user's follow-up. */
  from?: string;
  reason: string;
  /** The reason is in a person's words. */
  byPerson?: boolean;
}

export interface ItemFailure {
  item: number;
  /** For a file, its path. */
  value: Json;
  reason: string;
}

/** What the supervisor decided after a wave. */
export interface Decision {
  /** The wave's task ids, joined by spaces. */
  wave: string;
  decisions: string[];
  facts: string[];
  rejected: string[];
  next: "continue" | "replan" | "stop";
  goal_met: boolean;
  reason: string;
}

/** A run's events without their time. `scope` is `PARENT/` inside a nested spec, and empty otherwise. */
export type EventBody =
  | {
      type: "run_started";
      format: number;
      run: string;
      name: string;
      spec: string;
      inputs: Record<string, Json>;
      options: StoredOptions;
      goal?: string;
    }
  | { type: "run_resumed"; format?: number; options: StoredOptions; reopened: string[]; inputs?: Record<string, Json> }
  | {
      type: "scheduled";
      scope: string;
      schedule: "waves" | "eager";
      tasks: TaskOutline[];
      waves: string[][];
      /** In a supervised run, every planned task that has not been dropped. */
      plan?: PlannedTask[];
    }
  | { type: "wave_started"; scope: string; wave: number }
  | { type: "task_added"; task: TaskOutline }
  | {
      type: "items_listed";
      task: string;
      /** A hash of each item. */
      items: string[];
    }
  | { type: "tasks_reopened"; tasks: string[] }
  /** Only in runs of journal format 1, whose writers changed the workspace itself. */
  | {
      type: "workspace_edited";
      /** The files that only others changed between sessions. The run's diff now starts from their new content. */
      adopted: string[];
      /** The files that the run had changed, and that others have edited since. */
      edited: string[];
    }
  | (StepRef & { type: "attempt_resumed"; again: string })
  | (StepRef & {
      type: "attempt_started";
      basis: Basis;
      /** Why a resumed run does the work again. */
      again?: string;
      /** What the subagent is told about the attempt before. */
      feedback?: string;
      /** The attempt may change the workspace. */
      writer?: boolean;
    })
  /** A subagent type put a question of its own to the model, in place of its task's prompt or instructions. */
  | (StepRef & { type: "asked"; ask: string; prompt: string; instructions?: string })
  | (StepRef & { type: "progress"; text: string })
  | (Caller & {
      type: "call_started";
      /** Unique in the run. The call's `call_ended` or `call_failed` has it too. */
      call: number;
    })
  | (Caller & {
      type: "call_ended";
      call?: number;
      /** The id of the conversation that this reply continues. */
      ask: string;
      tier: string;
      provider: string;
      model: string;
      /** The model that the server named in its reply. */
      answeredBy?: string;
      ms: number;
      reply: Omit<ModelReply, "usage" | "answeredBy">;
      /** With no `cost_usd` when the price is unknown. */
      usage: TokenUsage;
      /** The provider returned no token counts. */
      estimated?: boolean;
      /** A cap cut the reply off, so it is paid for but is no turn of the conversation. The request is made again. */
      discarded?: boolean;
      /** The reply is a stored one, from an earlier run. No request was made, and `usage` is nothing. */
      reused?: boolean;
    })
  | (StepRef & { type: "spent"; cost_usd: number })
  | (Caller & {
      type: "call_failed";
      call?: number;
      provider: string;
      reason: string;
      /** How long until the call is retried, if it will be. */
      waitMs?: number;
      /** What the call used, and on which tier, if the provider said. */
      usage?: TokenUsage;
      tier?: string;
      /** Otherwise an estimate, if the reply had begun. */
      lost?: TokenUsage;
    })
  | (StepRef & { type: "tool_started"; ask: string; call: number; name: string; writes?: boolean })
  | (StepRef & {
      type: "tool_ended";
      ask: string;
      /** The tool call's position in the conversation's latest reply. */
      call: number;
      output: string;
      error?: boolean;
      ms: number;
    })
  | (StepRef & { type: "command_ended"; command: string; code: number })
  | (StepRef & {
      type: "attempt_ended";
      output?: Json;
      failed?: string;
      /** Another attempt would fail in the same way. */
      final?: boolean;
      /** An outage or a limit ended the attempt, so a resumed run goes on from its last turn. */
      resumable?: boolean;
      /** The files that the attempt changed. */
      changed?: string[];
    })
  | (Partial<StepRef> &
      Verdict & {
        type: "checked";
        check: string;
        ms: number;
        /** Present if it was tried more than once. */
        tries?: number;
      })
  | { type: "judged"; verdicts: (StepRef & Verdict & { criteria: string })[]; decision?: Decision }
  | (StepRef & {
      type: "saved";
      path: string;
      /** Where the file that was replaced is kept, relative to the workspace. */
      kept?: string;
    })
  | { type: "item_kept"; task: string; item: number; reason: string }
  | { type: "distilled"; wave: string; text: string }
  | (StepRef & { type: "approval_asked"; question: string })
  | (StepRef & { type: "approval_answered"; approved: boolean; comment?: string })
  | (StepRef & { type: "question_asked"; question: string; schema?: JsonSchema })
  | (StepRef & { type: "question_answered"; answer: Json })
  /** `task` works again, in this round, and so will all that depends on it. The first round is 1. */
  | { type: "sent_back"; task: string; round: number; reasons: Objection[] }
  | { type: "followed_up"; message: string }
  | { type: "reviewed"; files: string[]; by: string; approved: boolean; findings: string[] }
  | { type: "synthesized"; scope: string; text: string }
  | {
      type: "task_ended";
      task: string;
      status: TaskStatus;
      reason?: string;
      /** A resumed run found the task's work already done. */
      kept?: boolean;
      failedItems?: number[];
      /** The value and the reason of each failed item. */
      failures?: ItemFailure[];
      /** `allow_failure` lets the run go on, though the task or those items failed. */
      allowed?: boolean;
      /** The item that `keep` chose. */
      keptItem?: number;
    }
  | { type: "notice"; text: string; task?: string }
  | {
      type: "run_ended";
      status: RunStatus;
      reason?: string;
      output?: Json;
      /** The output is that of several tasks, each under its id. */
      byTask?: boolean;
      /** The files that the run has changed, each with a hash of its change. */
      changes?: [string, string][];
    };

/** One event of a run. `at` is in milliseconds since 1970. */
export type RunEvent = EventBody & { at: number };
