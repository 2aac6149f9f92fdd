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
      /** The variables under `secrets`. */
      secretVariables?: string[];
    }
  | { type: "run_resumed"; format?: number; options: StoredOptions; reopened: string[] }
  | {
      type: "scheduled";
      scope: string;
      schedule: "waves" | "eager";
      tasks: TaskOutline[];
      waves: string[][];
      /** Every planned task that still stands, in a supervised run. */
      plan?: PlannedTask[];
      /** The `after` of the decision that asked for this plan. */
      replanned?: string;
    }
  | { type: "wave_started"; scope: string; wave: number }
  | { type: "task_added"; task: TaskOutline }
  | {
      type: "items_listed";
      task: string;
      /** A digest of each. */
      items: string[];
      /** The path and text of each file, where the run could change them, and what the task then built on. */
      listing?: { after: string; files: [string, string][] };
    }
  | { type: "tasks_reopened"; tasks: string[] }
  | {
      type: "workspace_edited";
      /** The files that only others changed between sessions. They now count as found that way. */
      adopted: string[];
      /** The run's own files that are no longer as it left them. */
      edited: string[];
    }
  | (StepRef & { type: "attempt_resumed"; again: string })
  | (StepRef & { type: "attempt_started"; basis: Basis; again?: string; feedback?: string; writer?: boolean })
  /** A subagent type put a question of its own to the model, in place of its task's prompt or instructions. */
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
      /** Names the conversation that this reply continues. */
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
      /** For a scripted reply, the list in the replies file that it came from, and the entry's digest. */
      scripted?: { list: string; entry: string };
    })
  | (StepRef & { type: "spent"; cost_usd: number })
  | (Caller & {
      type: "call_failed";
      call?: number;
      provider: string;
      reason: string;
      waitMs?: number;
      /** What it used, and on which tier, if the provider said. */
      usage?: TokenUsage;
      tier?: string;
      /** Otherwise a guess, if the reply had begun. */
      lost?: TokenUsage;
    })
  /** A call failed for a cause that every other call to its model would meet too. */
  | { type: "outage"; reason: string }
  | (StepRef & { type: "tool_started"; ask: string; call: number; name: string; writes?: boolean })
  | (StepRef & {
      type: "tool_ended";
      ask: string;
      /** Its position in the conversation's latest reply. */
      call: number;
      output: string;
      error?: boolean;
      ms: number;
      /** The digest of each file that it read or wrote. */
      saw?: Record<string, string>;
    })
  | (StepRef & {
      type: "command_ended";
      command: string;
      code: number;
      /** What a subagent type's own command gave, so that a resumed attempt need not run it again. */
      result?: { key: string; stdout: string; stderr: string; notText?: true };
    })
  | (StepRef & {
      type: "attempt_ended";
      output?: Json;
      failed?: string;
      /** Another attempt would fail in the same way. */
      final?: boolean;
      /** It was ended by an outage or a limit, so a resumed run goes on from its last turn. */
      resumable?: boolean;
      /** Names the work of the specs that it ran. */
      inner?: string;
      changed?: string[];
      /** The digest of the diff that it was shown. */
      diff?: string;
    })
  | (Partial<StepRef> & Verdict & { type: "checked"; key: string; check: string; ms: number })
  | { type: "judged"; verdicts: (StepRef & Verdict & { criteria: string })[]; decision?: Decision }
  | (StepRef & {
      type: "saved";
      path: string;
      /** Where the file that it replaced is kept, from the workspace. */
      kept?: string;
    })
  | { type: "distilled"; wave: string; text: string }
  | (StepRef & { type: "approval_asked"; question: string })
  | (StepRef & { type: "approval_answered"; approved: boolean })
  | {
      type: "reviewed";
      /** Digests of the diff, and of the result if that was reviewed too. */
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
      /** A resumed run found its work already done. */
      kept?: boolean;
      /** Its output is that of this many steps: 1 if left out, and 0 if it has none. */
      steps?: number;
      failedItems?: number[];
      /** The value and the reason of each of those. */
      failures?: ItemFailure[];
    }
  | {
      type: "notice";
      text: string;
      task?: string;
      /** Notices with the same topic say the same but for details, so a batch shows one for all its rows. */
      topic?: string;
      /** It tells that a model was sent the marker in place of this secret. */
      secret?: string;
    }
  | {
      type: "run_ended";
      status: RunStatus;
      reason?: string;
      output?: Json;
      /** The output is that of several tasks, each under its id. */
      byTask?: boolean;
      /** The files that the run has changed, each with a digest of its patch. */
      changes?: [string, string][];
    };

/** One line of the journal. `at` is in milliseconds since 1970. */
export type StoredEvent = EventBody & { at: number };
