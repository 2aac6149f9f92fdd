// What the journal stores: the events that plugins see, with more fields, and a few events of its own.
import type { Basis as PublicBasis, Decision as PublicDecision, RunEvent, StepRef } from "@wavework/sdk";

export interface Basis extends PublicBasis {
  /** A hash of the attempts whose results it builds on. */
  after?: string;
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
  };
  items_listed: {
    /** For files that the run could change: the path and text of each, and the version of the task's dependencies. */
    listing?: { after: string; files: [string, string][] };
  };
  attempt_started: { basis: Basis };
  call_started: {
    /** What counts against the caps if the call never ends. */
    atStake: { tokens: number; cost: number };
  };
  call_ended: {
    /** For a scripted reply, the list in the replies file that it came from, and a hash of the entry. */
    scripted?: { list: string; entry: string };
  };
  tool_ended: {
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
    /** A hash of the diff that the subagent read. */
    diff?: string;
  };
  checked: { key: string };
  judged: { decision?: Decision };
  reviewed: {
    /** Hashes of the diff, and of the result if that was reviewed too. */
    diff: string;
    result?: { original: string; reviewed: string };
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
  /** What an attempt has changed so far. Stored when it pauses for a review, a person or a nested spec. */
  | (StepRef & { type: "files_changed"; changed: string[] });

type WithPrivateFields<Event extends RunEvent> = Event extends unknown
  ? Omit<Event, "at"> & (Event["type"] extends keyof PrivateFields ? PrivateFields[Event["type"]] : unknown)
  : never;

/** A stored event without its time. */
export type EventBody = WithPrivateFields<RunEvent> | PrivateEvent;

/** One line of the journal. `at` is in milliseconds since 1970. */
export type StoredEvent = EventBody & { at: number };
