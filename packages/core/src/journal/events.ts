// What the journal stores: the events that plugins see, with more fields, and a few events of its own.

import type { Json, Basis as PublicBasis, Decision as PublicDecision, RunEvent, StepRef } from "@wavework/sdk";
import type { Attachment } from "./attachment.ts";
import type { Branch, Landing, Work } from "./trees.ts";

export interface Basis extends PublicBasis {
  /** A hash of the attempts whose results it builds on. */
  after?: string;
  /** A hash of its `attach`, filled in. */
  attach?: string;
  /** For a step with no tools: a hash of the reports and the background that it was handed. */
  handed?: string;
}

export interface Decision extends PublicDecision {
  /** A hash of the attempts that the supervisor saw. */
  after: string;
}

/** The fields that only the journal has, by event. */
interface PrivateFields {
  run_started: {
    /** The names of the environment variables that the spec lists under `secrets`. */
    secretVariables?: string[];
  };
  scheduled: {
    /** The `after` of the decision that asked for this plan. */
    replanned?: string;
    /** For a plan that answers a follow-up: the `after` of the last decision before it. */
    followedUp?: string;
  };
  items_listed: {
    /** The start of each item's value, redacted, for the report. */
    values?: string[];
    /** For files that the run could change: the path and text of each, and the version of the task's dependencies. */
    listing?: { after: string; files: [string, string | null][]; rows?: [string, Json[]][] };
  };
  attempt_started: {
    basis: Basis;
    /** It may go on with the conversation of the attempt before. */
    goesOn?: boolean;
  };
  approval_asked: { key?: string };
  question_asked: {
    /** Names the tool call that asks, if one does. */
    key?: string;
  };
  sent_back: {
    /** The steps that work again. Each gets the reasons at these positions, or all of them. */
    receivers: (StepRef & { reasons?: number[] })[];
    senders: StepRef[];
    /** The tasks that have no status again, and those of them that get all their own rounds back. */
    reopened: string[];
    renewed: string[];
  };
  followed_up: {
    /** It goes to a fix task. */
    toFix?: boolean;
  };
  call_started: {
    /** What counts against the caps if the call never ends. */
    atStake: { tokens: number; cost: number };
  };
  call_ended: {
    /** For a scripted reply, the list in the replies file that it came from, and a hash of the entry. */
    scripted?: { list: string; entry: string };
    /** Under `reuse`, the reply's key in the store and, if it came from there, whether its attempt was the verified one. `paidUsd` is the price first paid. */
    reuse?: { key: string; wasAccepted?: boolean; paidUsd?: number };
    /** The same price, for the judge's stored verdicts, which have a key each. */
    paidUsd?: number;
  };
  tool_ended: {
    /** What the tool showed to the model besides its output. */
    files?: Attachment[];
    /** A hash of each file that the tool read or wrote, by path. */
    saw?: Record<string, string>;
  };
  command_ended: {
    /** The output of a subagent type's own command, so that a resumed attempt need not run it again. */
    result?: { key: string; stdout: string; stderr: string; notText?: true };
  };
  attempt_ended: {
    /** The version of the work of the nested specs that the attempt ran. */
    inner?: string;
    /** The subagent type returned this failure itself, so it is a finding and no mishap. */
    isFinding?: boolean;
    /** It was sent back and changed nothing, so it has the version of the attempt with this `startEvent`. */
    sameAs?: number;
    /** The version of the changes that the subagent read. */
    diff?: string;
    /** The ignored files that its commands changed, which stay in its checkout. */
    leftBehind?: string[];
  };
  saved: {
    /** The file's real path, and git's ids for what it held before, if it was there, and after. Format 1 has none. */
    file?: string;
    before?: string;
    after?: string;
  };
  run_ended: {
    /** The files whose changes have not landed. */
    unlanded?: string[];
  };
  /** `onBase` marks a try on the files as they were before the run. */
  checked: { key: string; onBase?: boolean };
  /** `ms` is how long the verdicts took to come. */
  judged: { decision?: Decision; ms?: number };
  reviewed: {
    /** Hashes of the diff, and of the result if that was reviewed too. */
    diff: string;
    result?: { original: string; reviewed: string };
    /** The spec's own reviewer tasks that did not approve. They are asked again after the fix. */
    askAgain?: string[];
  };
  item_kept: {
    /** A hash of the work that the choice was among. */
    about: string;
  };
  synthesized: { after: string };
  task_ended: {
    /** The task's output is that of this many steps: 1 if left out, and 0 if it has none. */
    steps?: number;
  };
  notice: {
    /** Notices with the same topic differ only in details, so a batch shows one for all its rows. */
    topic?: string;
    /** The notice says that this secret was redacted from a request to a model. */
    secret?: string;
  };
}

type PrivateEvent =
  /** A call failed for a cause that every other call to its model would meet too. */
  | { type: "outage"; reason: string }
  /** A call was given up after faults that say nothing of its request. */
  | { type: "unanswered"; reason: string }
  /** A dependency ran again, and the attempt's request would be the same. Its answer stands, and is checked again. */
  | (StepRef & { type: "attempt_kept"; after?: string })
  /** What the unit has made of its checkout so far, and the hash of each file that its type has read or written. */
  | (StepRef & { type: "checkout_saved"; work: Work; saw?: Record<string, string> })
  /** The attempt's changes cannot be merged. Its unit goes on from `work`, and is told `reason`. */
  | (StepRef & { type: "conflicted"; files: string[]; reason: string; work?: Work })
  /** The files that the attempt's model is given with its prompt. */
  | (StepRef & { type: "attempt_attached"; files: Attachment[] })
  | TreeEvent;

/** The events that change the run's tree, or its standing with the workspace. See trees.ts. */
export type TreeEvent =
  | {
      type: "trees_set";
      why: "start" | "resume" | "landing" | "command" | "save" | "rebuild" | "format 1";
      base: string;
      tree: string;
      applied?: string;
      unresolved?: string;
      editedByUser?: boolean;
      branch?: Branch;
      /** For format 1: the changed files, and their version if the last review approved them. */
      files?: string[];
      approvedAs?: string;
    }
  | (StepRef & {
      type: "merged";
      base: string;
      tree: string;
      applied?: string;
      work: Work;
      writer: boolean;
      files: string[];
      installed?: string[];
    })
  | (StepRef & { type: "work_withdrawn" /** A round has made it stale, and not an edit. */; inRound?: boolean })
  /** The user's own command has made the branch's first commit. */
  | { type: "branch_made" }
  | { type: "landing_blocked"; files: string[] }
  | ({ type: "landing_started" } & Omit<Landing, "event" | "ignored" | "isComplete">)
  | { type: "landed"; unreviewed?: boolean }
  | { type: "reverted"; files: string[] }
  | { type: "undone" }
  | { type: "restored" };

type WithPrivateFields<Event extends RunEvent> = Event extends unknown
  ? Omit<Event, "at"> & (Event["type"] extends keyof PrivateFields ? PrivateFields[Event["type"]] : unknown)
  : never;

/** A stored event without its time. */
export type EventBody = WithPrivateFields<RunEvent> | PrivateEvent;

/** One line of the journal. `at` is in milliseconds since 1970. */
export type StoredEvent = EventBody & { at: number };
