// What the report's page is given. Times are milliseconds of running time: the gaps before resumes are left out.
import type { WebSource } from "@wavework/sdk";
import type { Decision } from "../../journal/events.ts";
import type { ReviewRound, RunState, Span, TaskState, Usage } from "../../journal/state.ts";
import type { Entry } from "../transcript.ts";

/** `waiting` is for a person's reply. */
export type Status = RunState["status"] | TaskState["status"] | "waiting";

/** A sentence, and the command that it leads to. */
export interface Advice {
  text: string;
  command?: string;
}

export interface AttemptData {
  /** Counted from 1, and only in a chain. */
  step?: number;
  number: number;
  /** The round that it began, if the attempt before it was sent back. */
  round?: number;
  ms?: number;
  models: string[];
  /** How many of its replies were stored ones. */
  reused?: number;
  entries: Entry[];
  /** What it had changed when it ended. Empty if that is not in the page. */
  diff?: string;
}

export interface UnitData {
  status: Status;
  /** The start of its item's value. */
  value?: string;
  /** Why its item failed. */
  reason?: string;
  /** For a writer: whether its changes were merged. */
  merged?: boolean;
  attempts: AttemptData[];
}

export interface TaskData {
  id: string;
  specialist: string;
  needs: string[];
  status: Status;
  reason?: string;
  activity?: string;
  by?: string;
  kept?: boolean;
  round?: number;
  /** The task that it sends work back to. */
  redo?: string;
  /** Its failure, or that of its items, doesn't fail the run. */
  allowed?: boolean;
  /** The item that `keep` chose. */
  choice?: { item: number; reason: string };
  /** A re-plan or an edit removed it after it had run. */
  dropped?: boolean;
  listed?: boolean;
  critical?: boolean;
  /** Checks or the judge passed its report. */
  verified?: boolean;
  attempts: number;
  usage: Usage;
  ms: number;
  busy: Span[];
  /** The part of `busy` that went on checks and the judge. */
  verifying?: Span[];
  /** When it had done its work, and its wave had not. */
  waits?: Span[];
  units: UnitData[];
}

export interface WaveData {
  title: string;
  ids: string[];
  /** Absent until one of its tasks has started. */
  ms?: number;
  distillate?: string;
}

export interface BarrierData extends Omit<WaveData, "ms"> {
  decision?: Decision;
}

export interface ReportData {
  run: string;
  name: string;
  status: Status;
  reason?: string;
  goal?: string;
  inputs: [name: string, value: string][];
  /** The result, or each last task's part of it. */
  results: {
    task?: string;
    text: string;
    isJson: boolean;
    /** A command printed it, so it is unlikely to be Markdown. */
    fromCommand: boolean;
    /** The `for_each` task whose items gave the entries of this list. */
    itemsOf?: string;
  }[];
  sources: WebSource[];
  live: boolean;
  /** What to know about the figures. */
  caveat?: string;
  notices: string[];
  /** The questions that wait, each with the commands that answer it. */
  waits: { task: string; question: string; replies: Advice[] }[];
  /** Its process is alive, so those commands must wait. */
  isRunning: boolean;
  /** How to go on with a run that is not done and waits for nobody. */
  resume?: Advice;
  /** Who sent work back, and why. */
  rounds: string[];
  /** What happened to the changes. */
  changes: Advice[];
  /** In milliseconds since 1970. */
  startedAt: number;
  ms: number;
  resumes: number[];
  schedule: "waves" | "eager";
  criticalMs: number;
  barrierLossMs: number;
  /** `--schedule eager` would have saved enough to suggest it. */
  suggestEager: boolean;
  /** The top-level spec first, whose scope is empty. */
  flows: { scope: string; waves: WaveData[] }[];
  tasks: TaskData[];
  supervisorCalls: { role: string; span: Span }[];
  /** Every barrier that the supervisor ran, in order, those of plans that were replaced too. */
  barriers: BarrierData[];
  reviews: Pick<ReviewRound, "files" | "by" | "approved" | "findings">[];
  checks: Entry[];
  checkSpans: Span[];
  diff: string;
  /** `data:` addresses, by hash. */
  pictures: Record<string, string>;
  usage: Usage;
  supervision: Usage;
  byTier: [string, Usage][];
  byRole: [string, Usage][];
}
