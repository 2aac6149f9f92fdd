import type {
  Approval,
  ItemFailure,
  Json,
  JsonSchema,
  ModelReply,
  Objection,
  PlannedTask,
  Role,
  RunStatus,
  StoredOptions,
  TaskOutline,
  TaskStatus,
  UnitRef,
  Verdict,
} from "@wavework/sdk";
import type { SecretChange } from "../secrets/references.ts";
import type { Attachment } from "./attachment.ts";
import type { Basis, Decision, StoredEvent } from "./events.ts";
import type { Spending } from "./spending.ts";
import type { Trees, Work } from "./trees.ts";
import type { Usage } from "./usage.ts";

export type { Usage };

export type EventOf<Type extends StoredEvent["type"]> = Extract<StoredEvent, { type: Type }>;

/** In milliseconds since 1970. */
export type Span = [start: number, end: number];

export interface ToolResult {
  files?: Attachment[];
  /** Absent while the tool runs, or if the run was cut off meanwhile. */
  output?: string;
  error?: boolean;
  ms?: number;
}

/** One model call and the tool calls that it asked for. */
export interface Turn extends Pick<EventOf<"call_ended">, "reuse" | "reused"> {
  /** The key of its conversation. */
  ask: string;
  reply: Omit<ModelReply, "usage">;
  tier: string;
  provider: string;
  model: string;
  ms: number;
  /** In the order of `reply.calls`. */
  results: (ToolResult | undefined)[];
}

/** A question to a person. */
export interface Asked {
  wants: "yes_or_no" | "answer";
  question: string;
  schema?: JsonSchema;
  /** Names the tool call that asks, if one does. */
  key?: string;
}

export type PersonsReply = Partial<Approval> & { answer?: Json };

export type Exchange = Asked & { reply?: PersonsReply };

/** What the user has added to a run with `--message`. */
export interface FollowUp {
  message: string;
  /** The supervisor's final answer at the time. */
  lastAnswer?: string;
}

/** A comment or a follow-up. Whoever works on what it is about afterwards is told of it. */
export interface UsersWord {
  text: string;
  /** The number of its event. */
  event: number;
  /** The task that it sent back, if it isn't about the whole run. */
  about?: UnitRef;
}

export interface Attempt {
  attached?: Attachment[];
  /** The number of the event that started it: unique in the run. */
  startEvent: number;
  basis: Basis;
  /** A journal of format 1 holds it, in which ordinary values may have been redacted. */
  format1?: boolean;
  /** The secrets in its work that could not be put back when the journal was read. */
  lostSecrets?: SecretChange[];
  /** What it was told about the attempt before. */
  feedback?: string;
  /** Why a resumed run did the work again. */
  again?: string;
  startedAt: number;
  endedAt?: number;
  /** The number of the event that ended it. */
  endEvent?: number;
  output?: Json;
  failed?: string;
  final?: boolean;
  resumable?: boolean;
  /** It had failed, and a resumed run has taken it up again. */
  reopened?: boolean;
  /** The version of the work of the specs that it ran. */
  nestedVersion?: string;
  /** Those of all its conversations, in order. Most attempts have one conversation. */
  turns: Turn[];
  /** The questions that its subagent type made up, by conversation. */
  questions?: Map<string, EventOf<"asked">>;
  commands?: Pick<EventOf<"command_ended">, "command" | "code" | "result">[];
  /** The digest of each file as it last saw it. */
  saw?: Record<string, string>;
  /** It was able to change the workspace. */
  writer?: boolean;
  /** It called a tool that isn't read-only. */
  wrote?: boolean;
  changed?: string[];
  /** The ignored files that its commands changed, which stay in its checkout. */
  leftBehind?: string[];
  /** Its checkout, as last saved. */
  work?: Work;
  /** The number of the event that saved it. */
  workEvent?: number;
  /** That work is in the run's tree, or has landed. False once it has been taken out again. */
  isMerged?: boolean;
  /** Why that work could not be merged. */
  conflict?: string;
  diff?: string;
  checks?: Map<string, Verdict & { check: string; ms: number }>;
  judged?: Verdict & { criteria: string };
  /** When its checks ran and when it was being judged, though the verdicts may have been dropped since. */
  checkSpans?: Span[];
  judgeSpans?: Span[];
  /** Its questions to a person, in order. Only the last can lack its reply. */
  exchanges?: Exchange[];
  /** See the events that start and end an attempt. */
  goesOn?: boolean;
  isFinding?: boolean;
  /** Its failure is final only because no ladder has a higher rung for it. */
  tooHard?: boolean;
  sameAs?: number;
  /** Its work has been sent back to it, for this round. */
  sentBack?: { round: number; reasons: Objection[] };
  /** It has sent work back. */
  hasSentBack?: boolean;
  /** Where its output was saved. */
  saved?: string;
}

export interface StepState {
  attempts: Attempt[];
  /** How many of them count against `retries`. */
  spent: number;
}

/** A task's work, or that of one of its items. */
export interface UnitState {
  /** The digest of its item. */
  item?: string;
  steps: StepState[];
  /** Over all sessions. A pass through a chain counts once. */
  attempts: number;
}

export interface TaskState extends TaskOutline {
  status: TaskStatus | "running";
  reason?: string;
  output?: Json;
  /** This session found its work already done. */
  kept?: boolean;
  /** The number of the session that last gave it a status, in a run that has trees. */
  endedIn?: number;
  /** It has a `for_each`, and a unit for each item. */
  listed?: boolean;
  /** Its files as they were listed, where the run could change them. */
  listing?: { after: string; files: [string, string | null][]; rows?: [string, Json[]][] };
  failedItems?: number[];
  failures?: ItemFailure[];
  /** Its failure, or that of those items, doesn't fail the run. */
  allowed?: boolean;
  /** The latest round that it had a part in, if work has been sent back. */
  round?: number;
  /** How many rounds it has begun, of those that its `retries` allow. */
  roundsBegun?: number;
  /** The latest choice that `keep` made. */
  choice?: Pick<EventOf<"item_kept">, "item" | "reason" | "about">;
  /** The item whose output is the task's. */
  keptItem?: number;
  /** The entries of its output, which can be read one at a time. A failed item's is empty. */
  itemOutputs?: { output?: Json }[];
  /** Every path that it has saved to. */
  saved?: string[];
  units: UnitState[];
  /** The most that any of its units took. */
  attempts: number;
  usage: Usage;
  /** Its current tool, or its latest progress text. */
  activity?: string;
  /** When its latest work began, and when it got its status. */
  startedAt?: number;
  endedAt?: number;
}

/** The top-level spec, or a nested one. */
export interface FlowState {
  schedule: "waves" | "eager";
  waves: string[][];
  /** When each wave began, in the latest session that reached it. */
  waveStarts: number[];
  plan?: PlannedTask[];
  /** The `after` of each decision that led to a new plan. */
  replanned: string[];
  /** For each follow-up that has been planned for, the `after` of the last decision before it. */
  followedUp: string[];
  synthesis?: { after: string; text: string };
}

/** The supervisor's work on one wave. */
export interface BarrierState {
  /** One for each call; the last one counts. */
  decisions: Decision[];
  distillate?: string;
}

export interface ReviewRound extends Omit<EventOf<"reviewed">, "type"> {
  /** The number of its event. */
  event: number;
}

/** All that is known about a run: its events, folded. */
export interface RunState extends Spending {
  run: string;
  /** That of the latest session. */
  format: number;
  name: string;
  spec: string;
  goal?: string;
  secretVariables?: string[];
  inputs: Record<string, Json>;
  /** Some reply has come from a search of the web. */
  hasSources?: boolean;
  options: StoredOptions;
  /** Its process died before it could end the run. */
  killed?: boolean;
  status: RunStatus | "running";
  reason?: string;
  output?: Json;
  /** The output is that of several tasks, each under its id. */
  byTask?: boolean;
  /** The number of the last event by which a command or a `save` may have changed a file of the workspace. */
  touchedAt: number;
  /** Present once a writer has started. */
  trees?: Trees;
  /** The files that `save` has written, and that have not been taken back. */
  saves: (Pick<EventOf<"saved">, "path" | "file" | "before" | "after" | "kept"> & { event: number })[];
  /** In format 1, writers changed the workspace itself. */
  format1Changes?: {
    /** The number of the last event by which one had, or may have, changed a file. */
    changedAt: number;
    /** The files that the run had changed when its last session ended. Absent if that was killed. */
    files?: string[];
  };
  /** From each start or resume to its last event. */
  sessions: { startedAt: number; endedAt: number; usage: Usage }[];
  events: number;
  /** By scope. The top-level spec's is the empty string. */
  flows: Map<string, FlowState>;
  /** The tasks that stand, in order. */
  tasks: Map<string, TaskState>;
  /** Those that a re-plan or an edit removed after they had run. Their usage still counts. */
  dropped: Map<string, TaskState>;
  /** By the wave's task ids, joined by spaces. */
  barriers: Map<string, BarrierState>;
  /** The conversations of the supervisor and the judge. */
  asks: Map<string, Turn[]>;
  /** The verdicts of the checks that run before a review. */
  checks: Map<string, Verdict & { check: string; ms: number; onBase?: boolean }>;
  /** When those checks ran. */
  checkSpans: Span[];
  reviews: ReviewRound[];
  /** How many of those rounds no longer count against `fixes`. */
  reviewsBeforeResume: number;
  /** Each time that work was sent back. */
  rounds: Pick<EventOf<"sent_back">, "task" | "round" | "reasons">[];
  followUps: FollowUp[];
  usersWords: UsersWord[];
  /** The number of the event by which work was last sent back, or followed up. */
  sentBackAt: number;
  /** Supervision: every call that no task made. */
  usageByRole: Map<Role, Usage>;
  /** Why a model that this session needed answers no call at all. */
  outage?: string;
  /** In an evaluation, why a call of this session got no answer. */
  unanswered?: string;
  /** Some token counts are estimates. */
  estimated: boolean;
  /** The digests of the scripted replies that have been used, by their list. */
  scripted: Map<string, string[]>;
  /** No two are the same. */
  notices: Set<string>;
  /** The names of the secrets in whose place a model has been sent the marker. */
  hiddenFromModels: Set<string>;
  /** A session of format 1 redacted something, which cannot be put back. */
  redactedInFormat1?: boolean;
  /** For each file that a `save` replaced, where what it first held is kept. */
  replaced: Map<string, string>;
  /** The secrets in its inputs and items that could not be put back when the journal was read. */
  lostSecrets: SecretChange[];
}
