import type { Json } from "@wavework/sdk";
import { type Control, Failure, Halted } from "../control/control.ts";
import type { RunWorkspace } from "../files/run-workspace.ts";
import type { Engine } from "../host/engine.ts";
import { programsIn } from "../host/needs.ts";
import type { EventBody } from "../journal/events.ts";
import type { Journal } from "../journal/journal.ts";
import type { Account } from "../model/account.ts";
import type { ReviewGate } from "../review/gate.ts";
import type { Run } from "../task/flow.ts";
import { stoppingWhenFull } from "./full-disk.ts";
import { runNested } from "./nested.ts";
import { openFlow, runFlow } from "./run-flow.ts";

export interface Execution {
  /** It already holds `run_started`, or `run_resumed`. */
  journal: Journal;
  workspace: RunWorkspace;
  inputs: Record<string, Json>;
  control: Control;
  account?: Account;
  failFast?: boolean;
  approve?: Run["approve"];
  /** Stop once the supervisor has planned. */
  planOnly?: boolean;
}

export type RunEnded = Extract<EventBody, { type: "run_ended" }>;

/** Does a run's work, and gives its closing event for the caller to journal. Only a bug of ours throws. */
export async function execute(engine: Engine, execution: Execution): Promise<RunEnded> {
  const { program, env, redactor, routes, slots, script, equip, noCommands } = engine;
  const { journal, workspace, control, account, approve, failFast = false } = execution;
  let gate: ReviewGate | undefined;
  const run: Run = {
    journal,
    control,
    env,
    redactor,
    redactAsFormat1: engine.redactAsFormat1,
    account,
    hasWriter: engine.hasWriter,
    sandboxed: engine.sandbox !== undefined,
    script,
    workspace: stoppingWhenFull(workspace, control),
    routes,
    slots,
    equip,
    noCommands,
    failFast,
    approve,
    runSpec: (unit, path, inputs) => runNested(engine, unit, path, inputs, gate?.inspectNested),
  };

  try {
    const flow = openFlow(run, program, execution.inputs);
    if (execution.planOnly) {
      await (await import("../supervisor/supervise.ts")).adoptPlan(flow);
      return { type: "run_ended", status: "stopped", reason: "planned, and not yet run" };
    }
    if (engine.hasWriter || engine.reviewsAlways || programsIn(program).some(({ checks }) => checks.length)) {
      gate = (await import("../review/gate.ts")).createReviewGate(flow, { always: engine.reviewsAlways });
      run.jobs = [];
      if (engine.hasWriter) run.admit = gate.admit;
    }
    const { failure, output, byTask } = await runFlow(flow, gate?.inspectRun);
    const { changedAt, reviews } = journal.state;
    const unreviewed =
      changedAt > (reviews.at(-1)?.stamp ?? 0) ? " (its changes are still in the workspace, not reviewed)" : "";
    return {
      type: "run_ended",
      status: failure ? "failed" : "done",
      reason: failure && failure + unreviewed,
      output,
      byTask,
    };
  } catch (error) {
    if (error instanceof Failure) return { type: "run_ended", status: "failed", reason: error.message };
    if (!(error instanceof Halted)) throw error;
    const { status, message } = control.halted ?? error;
    return { type: "run_ended", status, reason: message };
  }
}
