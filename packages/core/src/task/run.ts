// What the tasks of one run share. Nothing here changes once the run has begun.
import type { Json, Outcome, Tool } from "@wavework/sdk";
import type { FailFast } from "../control/fail-fast.ts";
import type { RunWorkspace } from "../files/run-workspace.ts";
import type { Program } from "../graph/program.ts";
import type { Specialist, Step } from "../graph/task.ts";
import type { Routes } from "../model/routes.ts";
import type { Gateway } from "../model/send.ts";
import type { Flow, Job, Unit } from "./flow.ts";
import type { Person } from "./person.ts";

/** What a specialist may use. */
export interface Equipment {
  tools: Map<string, Tool>;
  /** The specialist can change the workspace, so its work is reviewed. */
  writer: boolean;
}

/** What was settled before the run began. All the rows of a batch share one. */
export interface Host {
  routes: Routes;
  equip(program: Program, specialist: Specialist): Promise<Equipment>;
  /** The spec has a writer, so changes are tracked and reviewed. */
  hasWriter: boolean;
  /** Absent when commands run with no sandbox. */
  sandbox?: Program["sandbox"];
  /** Why no command may run, if the sandbox that the run needs doesn't work. */
  noCommands?: string;
  /** Text as journal format 1 would have stored it. */
  redactAsFormat1(text: string): string;
}

export type Release = () => void;

/** Keeps writers apart from whatever needs reviewed files. `review/gate.ts` implements it. */
export interface ReviewGate {
  /** The jobs that the review may have to describe or fix. */
  readonly jobs: Job[];
  track(job: Job): void;
  /** Waits until a step may start. A writer gets a lock, which keeps a review from starting until it is released. */
  admit(job: Job, step: Step, equipment: Equipment): Promise<Release | undefined>;
  /** Reviews the changes so far, and keeps writers out until released. Throws a `Failure` if they are not approved. */
  requireApproved(flow: Flow): Promise<Release>;
  hasUnapprovedChanges(flow: Flow): Promise<boolean>;
}

/** A task can start a review or a nested spec, and both run tasks. Those two are the only calls up the layers. */
export interface Run extends Gateway {
  readonly host: Host;
  readonly workspace: RunWorkspace;
  readonly person: Person;
  readonly failFast: FailFast;
  readonly review: ReviewGate;
  runSpec(call: NestedCall): Promise<NestedResult>;
}

export interface NestedCall {
  unit: Unit;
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
