// What the tasks of one run share. Nothing here changes once the run has begun.
import type { Json, Outcome, Tool } from "@wavework/sdk";
import type { Checkouts } from "../checkout/checkouts.ts";
import type { FailFast } from "../control/fail-fast.ts";
import type { Program } from "../graph/program.ts";
import type { Graph, Specialist, Step, Task } from "../graph/task.ts";
import type { Attempt } from "../journal/state.ts";
import type { Gateway, StoredAnswers } from "../model/gateway.ts";
import type { Routes } from "../model/routes.ts";
import type { Launcher } from "../registry/mcp-connection.ts";
import type { RunWorkspace } from "../workspace/open-workspace.ts";
import type { Flow, Job, Unit } from "./flow.ts";
import type { Person } from "./person.ts";

/** What a specialist may use. */
export interface Equipment {
  tools: Map<string, Tool>;
  /** The specialist can change files, so it works in a checkout and its work is reviewed. */
  writer: boolean;
  /** It may change files other than through its context, so its checkout must have every file in one real folder. */
  needsWholeCheckout: boolean;
  /** Present if it uses an MCP server's writing tools: the same tools, on servers that are started by `launch`. */
  withOwnServers?(launch: Launcher): { tools: Map<string, Tool>; close(): Promise<unknown> };
}

/** What was settled before the run began. All the rows of a batch share one. */
export interface Host {
  routes: Routes;
  equip(program: Program, specialist: Specialist): Promise<Equipment>;
  /** The spec has a writer, so it needs checkouts. */
  hasWriter: boolean;
  followsWriterInGraph(program: Program, graph: Graph, task: Task, step: Step): boolean;
  /** Why no command may run anywhere, as on a worker that doesn't allow them. */
  forbidsCommands?: string;
  /** The run is a case of an evaluation. Its commands and saves stay in its own tree, and nothing lands. */
  isTrial?: boolean;
  /** Nobody can be asked a question, as in a batch. */
  isUnattended?: boolean;
  /** Absent when commands run with no sandbox. */
  sandbox?: Program["sandbox"];
  /** Why no command may run in a checkout, if the sandbox that the run needs doesn't work. */
  noCommands?: string;
  /** Text as journal format 1 would have stored it. */
  redactAsFormat1(text: string): string;
}

/** A unit enters when a writer starts in it. It leaves when it has ended, or when it or a spec that it runs waits for a review. */
export interface WritersAtWork {
  enter(unit: Unit): void;
  leave(unit: Unit): void;
}

/** The points at which the run's changes must have passed their review. `review/gate.ts` implements it. */
export interface ReviewGate {
  /** The jobs that the review may have to describe or fix. */
  readonly jobs: Job[];
  readonly writers: WritersAtWork;
  track(job: Job): void;
  /** For tasks that are to run again, by their ids in the journal. */
  forget(tasks: Set<string>): void;
  /** Before a reviewer task of the spec's own: runs the final check first, if that task will serve as the review. */
  beforeReviewer(job: Job, step: Step): Promise<void>;
  /** Checks and reviews the run's tree. Throws a `Failure` if it is not approved. */
  requireApproved(asker: Unit): Promise<void>;
  /** The same, and then lands it, for a command that is to run in the workspace. */
  requireLanded(asker: Unit): Promise<void>;
  /** Runs a merge once no review is under way, unless the merge is part of that review. */
  betweenReviews<T>(flow: Flow, merge: () => Promise<T>): Promise<T>;
  /** Puts off a `save` until the run's result is approved. */
  saveOnceApproved(unit: Unit): void;
}

/** What tasks ask of the stored replies. `reuse/reuse.ts` implements it. */
export interface Reuse extends StoredAnswers {
  /** Journals the stored verdicts on these reports, and returns the reports that have none. */
  applyVerdicts(flow: Flow, reports: Unit[]): Promise<Unit[]>;
  /** Stores the calls of a unit that is verified. */
  keep(unit: Unit): void;
  /**
   * For a step's present attempts, the last of which has failed. If stored replies are to blame, drops them and returns
   * true: the step then starts again, with all its retries.
   */
  startsAfresh(attempts: Attempt[], hasRetryLeft: boolean): boolean;
  /** Drops the replies that a unit has failed on, unless a fault that says nothing of them ended it. */
  dropFailed(unit: Unit): void;
}

/** A task can start a review or a nested spec, and both run tasks. Those two are the only calls up the layers. */
export interface Run extends Gateway {
  readonly host: Host;
  readonly reuse?: Reuse;
  readonly workspace: RunWorkspace;
  /** Present if the spec has a writer, or an evaluation's case has a tree of its own. */
  readonly checkouts?: Checkouts;
  readonly person: Person;
  readonly failFast: FailFast;
  readonly review: ReviewGate;
  /** The project's rules, as they stand in a model's instructions. */
  rulesFor(flow: Flow): Promise<string | undefined>;
  runSpec(call: NestedCall): Promise<NestedResult>;
}

export interface NestedCall {
  unit: Unit;
  step: Step;
  /** Counts the attempt's calls of `runSpec`, from 0. */
  index: number;
  path: string;
  inputs: Record<string, Json>;
}

export interface NestedResult {
  outcome: Outcome;
  /** The version of all the nested spec's work. Empty if it never started. */
  version: string;
}
