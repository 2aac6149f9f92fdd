import type { Json, Outcome, StepRef, TaskStatus, Tool, UnitRef } from "@wavework/sdk";
import type { RunWorkspace } from "../files/run-workspace.ts";
import type { Program } from "../graph/program.ts";
import { UNSETTLED } from "../graph/render.ts";
import type { Graph, Scope, Specialist, Step, Task } from "../graph/task.ts";
import { digest } from "../journal/digest.ts";
import type { Attempt } from "../journal/state.ts";
import type { Routes } from "../model/routes.ts";
import type { Gateway } from "../model/send.ts";

/** What a specialist may use. */
export interface Equipment {
  tools: Map<string, Tool>;
  /** It can change the workspace, so its work is reviewed. */
  writer: boolean;
}

/** What all the tasks of one run share, those of nested specs included. */
export interface Run extends Gateway {
  workspace: RunWorkspace;
  routes: Routes;
  /** Text as journal format 1 would have stored it. */
  redactAsFormat1(text: string): string;
  /** It has a writer. */
  hasWriter: boolean;
  /** Its commands run in the sandbox. */
  sandboxed: boolean;
  equip(program: Program, specialist: Specialist): Promise<Equipment>;
  /** Why no command may run, if the sandbox that the run needs doesn't work. */
  noCommands?: string;
  failFast: boolean;
  /** Under `--fail-fast`, why nothing new is started. */
  draining?: string;
  /** Why the run stops once it has done what it can. */
  waiting?: string;
  approve?(task: string, question: string): Promise<boolean>;
  /** Every job so far, in a run that may be reviewed. */
  jobs?: Job[];
  /** Present when the run has a writer. Holds a step back until review allows it, and gives what to call after it. */
  admit?(job: Job, step: Step, equipment: Equipment): Promise<(() => void) | undefined>;
  runSpec(unit: Unit, path: string, inputs: Record<string, Json>): Promise<Outcome>;
}

/** A task that has its status. */
export interface Settled {
  status: TaskStatus;
  reason?: string;
  output: Json;
  /** Changes whenever any of its work is done again. */
  stamp: string;
  /** The task, this or one upstream, whose failure reaches its dependants. */
  failure?: string;
}

/** One spec at work in a run. */
export interface Flow {
  run: Run;
  program: Program;
  /** What its task ids start with in the journal. */
  scope: string;
  inputs: Record<string, Json>;
  /** What the task that runs it builds on. */
  after: string;
  graph: Graph;
  waves: string[][];
  settled: Map<string, Settled>;
  /** For a failed task, the one that replaces it. */
  standIns: Map<string, string>;
  /** Present when it is supervised. */
  briefing?: { goal: string; instructions: string; distillates: string[] };
}

/** A task under way. */
export interface Job {
  flow: Flow;
  task: Task;
  /** Its id in the journal. */
  id: string;
  units: Unit[];
  /** Names the results that it builds on. */
  after: string;
  priority: number;
  /** The failure upstream that its `if` let it run in spite of. */
  failure?: string;
  /** The review added it. */
  added?: boolean;
  /** This session has spent something on it. */
  worked?: boolean;
  /** The user has been told that its context was cut. */
  toldOfCut?: boolean;
  ended?: boolean;
}

/** A task's work, or that of one of its items. */
export interface Unit {
  job: Job;
  ref: UnitRef;
  scope: Scope;
  /** `open` needs an attempt; `reported` needs verifying. */
  status: "open" | "reported" | "done" | "failed" | "pending";
  reason?: string;
  /** This session has begun work on it, so `--fail-fast` lets it finish. */
  started?: boolean;
  /** A mark for each spec that its present attempt has run. */
  nested?: string[];
  /** The steps whose nested specs this session has walked. */
  walked?: Set<Step>;
  /** Its latest attempt, at the furthest step that it reached. */
  latest?: { place: StepRef; attempt: Attempt };
}

/** How a task stands for one that depends on it: a replaced task is read through its replacement. */
export function settledFor(flow: Flow, id: string, reader?: string): Settled | undefined {
  let current = id;
  for (let next = flow.standIns.get(id); next !== undefined; next = flow.standIns.get(current)) {
    if (next === reader || (flow.settled.get(next)?.status ?? "skipped") === "skipped") break;
    current = next;
  }
  return flow.settled.get(current);
}

export const scopeOf = (flow: Flow, reader?: string): Scope => ({
  inputs: flow.inputs,
  task: (id) => settledFor(flow, id, reader) ?? UNSETTLED,
});

/** The tasks that failed and that no replacement has made good. */
export const unreplacedFailures = (flow: Flow): string[] =>
  [...flow.settled].flatMap(([id, { status }]) =>
    status === "failed" && settledFor(flow, id)?.status !== "done" ? [id] : [],
  );

/** The tasks that nothing depends on. */
export const finalTasks = ({ graph }: Flow): string[] =>
  [...graph.tasks.keys()].filter((id) => !graph.dependants(id).length);

/** Names all of a flow's work, whatever order its tasks ended in. */
export const versionOfFlow = ({ scope, graph, settled }: Flow): string =>
  digest([scope, [...graph.tasks.keys()].sort().map((id) => settled.get(id)?.stamp)]);
