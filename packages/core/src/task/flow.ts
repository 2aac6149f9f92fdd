import type { Json, Objection, StepRef, TaskStatus, UnitRef } from "@wavework/sdk";
import type { Checkout } from "../checkout/checkout.ts";
import type { Program } from "../graph/program.ts";
import { UNSETTLED } from "../graph/render.ts";
import type { Graph, Scope, Step, Task } from "../graph/task.ts";
import { digest } from "../journal/digest.ts";
import type { Attempt } from "../journal/state.ts";
import type { Run } from "./run.ts";

/** A task that has its status. */
export interface Settled {
  status: TaskStatus;
  reason?: string;
  output: Json;
  /** Changes whenever any of its work is done again. */
  version: string;
  /** The task, this or one upstream, whose failure reaches its dependants. */
  failure?: string;
  /** `allow_failure` lets the run go on, though it or some of its items failed. */
  allowed?: boolean;
  failedItems?: number[];
}

/** One spec at work in a run. */
export interface Flow {
  run: Run;
  program: Program;
  /** The unit that runs this one, if it is nested. */
  caller?: Unit;
  /** What its task ids start with in the journal. */
  prefix: string;
  inputs: Record<string, Json>;
  /** The version of what its parent task depends on. */
  after: string;
  /** Its parent task comes after a writer, and so do all its own. */
  parentIsAfterWriter?: boolean;
  /** It is a review's or a fix's, or nested in one, so it cannot wait for the review. */
  isInReview?: boolean;
  /** Present once only the tasks under `then` are left: the spec's result. */
  result?: Json;
  graph: Graph;
  waves: string[][];
  settled: Map<string, Settled>;
  /** For a failed task, the one that replaces it. */
  replacements: Map<string, string>;
  /** Present when it is supervised. */
  briefing?: { goal: string; instructions: string; followUps: string[]; distillates: string[] };
}

/** A task under way. */
export interface Job {
  flow: Flow;
  task: Task;
  /** Its id in the journal. */
  id: string;
  units: Unit[];
  /** The version of the results that it builds on. */
  after: string;
  priority: number;
  /** The failure upstream that its `if` let it run in spite of. */
  failure?: string;
  /** The review added it. */
  added?: boolean;
  /** This session has made an attempt at it, so it doesn't count as kept. */
  worked?: boolean;
  /** The user has been told that its context was cut. */
  toldOfCut?: boolean;
  /** A hash of the reports that each step is handed, which are the same for all its items. */
  handed?: Map<Step, string>;
  /** How many of its units have failed. */
  failed?: number;
  /** Under `keep`: the earliest item that is verified so far, and the one that was chosen. */
  firstVerified?: number;
  keptUnit?: Unit;
  ended?: boolean;
}

/** A task's work, or that of one of its items. */
export interface Unit {
  job: Job;
  ref: UnitRef;
  scope: Scope;
  /**
   * `open` needs an attempt, `reported` needs verifying, and `verified` needs merging. Under `keep`, a verified item is
   * a `candidate` until it is chosen or `passed_over`. Under `redo`, one that is `objecting` waits for the next round.
   */
  status: "open" | "reported" | "candidate" | "verified" | "done" | "failed" | "passed_over" | "objecting" | "pending";
  reason?: string;
  /** This session has begun work on it, so `--fail-fast` lets it finish. */
  started?: boolean;
  /** The steps whose nested specs this session has entered. */
  enteredSteps?: Set<Step>;
  /** Under `keep: first`: ends the model's attempt that is under way. */
  stop?(reason: Error): void;
  objection?: Objection;
  /** The one item of another task that this item is about, and the version of the results that it then builds on. */
  pair?: { item: number; after: string };
  checkout?: Checkout;
  /** Its latest attempt, at the furthest step that it reached. */
  latest?: { place: StepRef; attempt: Attempt };
}

/** The task that `reader` reads in place of `id`: the latest that has replaced it, or else itself. */
export function standInFor(flow: Flow, id: string, reader?: string): string {
  let current = id;
  for (let next = flow.replacements.get(id); next !== undefined; next = flow.replacements.get(current)) {
    if (next === reader || (flow.settled.get(next)?.status ?? "skipped") === "skipped") break;
    current = next;
  }
  return current;
}

/** How a task stands for one that depends on it. */
export const settledFor = (flow: Flow, id: string, reader?: string): Settled | undefined =>
  flow.settled.get(standInFor(flow, id, reader));

export const rootOf = (flow: Flow): Flow => (flow.caller ? rootOf(flow.caller.job.flow) : flow);

export const scopeOf = (flow: Flow, reader?: string): Scope => ({
  inputs: flow.inputs,
  previous: flow.result,
  task: (id) => settledFor(flow, id, reader) ?? UNSETTLED,
});

/** The tasks that failed, were not allowed to, and that no replacement has made good. */
export const unreplacedFailures = (flow: Flow): string[] =>
  [...flow.settled].flatMap(([id, { status, allowed }]) =>
    status === "failed" && !allowed && settledFor(flow, id)?.status !== "done" ? [id] : [],
  );

/** Whether the run has gone on without a nested spec, whose changes are then no part of it. */
export function isLeftOut({ caller }: Flow): boolean {
  if (!caller) return false;
  const { flow, task } = caller.job;
  return (caller.status === "failed" && flow.settled.get(task.id)?.allowed) || isLeftOut(flow);
}

/** The tasks that nothing depends on. */
export const finalTasks = ({ graph }: Pick<Flow, "graph">): string[] =>
  [...graph.tasks.keys()].filter((id) => !graph.dependants(id).length);

/** The version of all of a flow's work, whatever order its tasks ended in. */
export const versionOfFlow = ({ prefix, graph, settled }: Flow): string =>
  digest([prefix, [...graph.tasks.keys()].sort().map((id) => settled.get(id)?.version)]);
