import type {
  Basis,
  Caller,
  Decision,
  ItemFailure,
  Json,
  ModelReply,
  PlannedTask,
  RunStatus,
  StepRef,
  StoredOptions,
  TaskOutline,
  TaskStatus,
  TokenUsage,
  Verdict,
} from "@wavework/sdk";

/** A stored event without its time. `scope` is `PARENT/` inside a nested spec, and empty otherwise. */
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
      /** The names of the environment variables that the spec lists under `secrets`. */
      secretVariables?: string[];
    }
  | { type: "run_resumed"; format?: number; options: StoredOptions; reopened: string[] }
  | {
      type: "scheduled";
      scope: string;
      schedule: "waves" | "eager";
      tasks: TaskOutline[];
      waves: string[][];
      /** In a supervised run, every planned task that has not been replaced or dropped. */
      plan?: PlannedTask[];
      /** The `after` of the decision that asked for this plan. */
      replanned?: string;
    }
  | { type: "wave_started"; scope: string; wave: number }
  | { type: "task_added"; task: TaskOutline }
  | {
      type: "items_listed";
      task: string;
      /** A hash of each item. */
      items: string[];
      /** For files that the run could change: the path and text of each, and the version of the task's dependencies. */
      listing?: { after: string; files: [string, string][] };
    }
  | { type: "tasks_reopened"; tasks: string[] }
  | {
      type: "workspace_edited";
      /** Files that someone else changed between sessions, and the run never did. They are not counted as its changes. */
      adopted: string[];
      /** Files that the run had changed, and someone else has edited since. */
      edited: string[];
    }
  | (StepRef & { type: "attempt_resumed"; again: string })
  | (StepRef & { type: "attempt_started"; basis: Basis; again?: string; feedback?: string; writer?: boolean })
  /** A subagent type asked the model with a prompt or instructions of its own, in place of its task's. */
  | (StepRef & { type: "asked"; ask: string; prompt: string; instructions?: string })
  | (StepRef & { type: "progress"; text: string })
  | (Caller & {
      type: "call_started";
      /** Unique in the run. The call's `call_ended` or `call_failed` has it too. */
      call: number;
      /** What counts against the caps if the call never ends. */
      atStake: { tokens: number; cost: number };
    })
  | (Caller & {
      type: "call_ended";
      call?: number;
      /** The key of the conversation that this reply continues. */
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
      /** The provider gave no token counts. */
      estimated?: boolean;
      /** A cap cut the reply off, so it is paid for but is no turn of the conversation. The request is made again. */
      discarded?: boolean;
      /** For a scripted reply, the list in the replies file that it came from, and a hash of the entry. */
      scripted?: { list: string; entry: string };
    })
  | (StepRef & { type: "spent"; cost_usd: number })
  | (Caller & {
      type: "call_failed";
      call?: number;
      provider: string;
      reason: string;
      /** The wait before the retry. Absent if there is none. */
      waitMs?: number;
      /** What the request used, and on which tier, if the provider reported that. */
      usage?: TokenUsage;
      tier?: string;
      /** A guess at the usage, if the reply had begun and the provider reported none. */
      lost?: TokenUsage;
    })
  /** A call failed for a cause that every other call to its model would meet too. */
  | { type: "outage"; reason: string }
  | (StepRef & { type: "tool_started"; ask: string; call: number; name: string; writes?: boolean })
  | (StepRef & {
      type: "tool_ended";
      ask: string;
      /** The tool call's position in the conversation's latest reply. */
      call: number;
      output: string;
      error?: boolean;
      ms: number;
      /** A hash of each file that the tool read or wrote, by path. */
      saw?: Record<string, string>;
    })
  | (StepRef & {
      type: "command_ended";
      command: string;
      code: number;
      /** The output of a subagent type's own command, so that a resumed attempt need not run it again. */
      result?: { key: string; stdout: string; stderr: string; notText?: true };
    })
  | (StepRef & {
      type: "attempt_ended";
      output?: Json;
      failed?: string;
      /** Another attempt would fail in the same way. */
      final?: boolean;
      /** An outage or a limit ended the attempt, so a resumed run continues from its last turn. */
      resumable?: boolean;
      /** A hash of the work of the nested specs that the attempt ran. */
      inner?: string;
      changed?: string[];
      /** A hash of the diff that the subagent read. */
      diff?: string;
    })
  | (Partial<StepRef> & Verdict & { type: "checked"; key: string; check: string; ms: number })
  | { type: "judged"; verdicts: (StepRef & Verdict & { criteria: string })[]; decision?: Decision }
  | (StepRef & {
      type: "saved";
      path: string;
      /** Where the replaced file is backed up, relative to the workspace. */
      kept?: string;
    })
  | { type: "distilled"; wave: string; text: string }
  | (StepRef & { type: "approval_asked"; question: string })
  | (StepRef & { type: "approval_answered"; approved: boolean })
  | {
      type: "reviewed";
      /** Hashes of the diff, and of the result if that was reviewed too. */
      diff: string;
      result?: { original: string; reviewed: string };
      files: string[];
      by: string;
      approved: boolean;
      findings: string[];
    }
  | { type: "synthesized"; scope: string; after: string; text: string }
  | {
      type: "task_ended";
      task: string;
      status: TaskStatus;
      reason?: string;
      /** A resumed run found the task's work already done. */
      kept?: boolean;
      /** The task's output is that of this many steps: 1 if left out, and 0 if it has none. */
      steps?: number;
      failedItems?: number[];
      /** The value of each failed item, and why it failed. */
      failures?: ItemFailure[];
    }
  | {
      type: "notice";
      text: string;
      task?: string;
      /** Notices with the same topic differ only in details, so a batch shows one for all its rows. */
      topic?: string;
      /** The notice says that this secret was redacted from a request to a model. */
      secret?: string;
    }
  | {
      type: "run_ended";
      status: RunStatus;
      reason?: string;
      output?: Json;
      /** The output is that of several tasks, each under its id. */
      byTask?: boolean;
      /** The files that the run has changed, each with a hash of its patch. */
      changes?: [string, string][];
    };

/** One line of the journal. `at` is in milliseconds since 1970. */
export type StoredEvent = EventBody & { at: number };
