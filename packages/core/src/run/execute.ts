import type { Json } from "@wavework/sdk";
import type { Checkouts } from "../checkout/checkouts.ts";
import { type Control, Failure, Halted } from "../control/control.ts";
import { createFailFast } from "../control/fail-fast.ts";
import type { Engine } from "../host/engine.ts";
import type { EventBody } from "../journal/events.ts";
import type { Journal } from "../journal/journal.ts";
import type { Account } from "../model/account.ts";
import { createReviewGate } from "../review/gate.ts";
import type { Flow } from "../task/flow.ts";
import type { Repliers } from "../task/person.ts";
import { createPerson } from "../task/person.ts";
import { createRules } from "../task/project-rules.ts";
import type { Reuse, Run } from "../task/run.ts";
import type { RunWorkspace } from "../workspace/open-workspace.ts";
import { runNested } from "./nested.ts";
import { openFlow, runFlow } from "./run-flow.ts";
import { runOwnThen, skipThen } from "./then.ts";

export interface Execution {
  /** It already holds `run_started`, or `run_resumed`. */
  journal: Journal;
  workspace: RunWorkspace;
  /** Present if the spec has a writer. `resume` brings its trees up to date with the workspace. */
  files?: { checkouts: Checkouts; resume(): Promise<void> };
  inputs: Record<string, Json>;
  control: Control;
  account?: Account;
  reuse?: Reuse;
  failFast?: boolean;
  repliers?: Repliers;
  /** Stop once the supervisor has planned. */
  planOnly?: boolean;
  /** An evaluation's look at a result that the spec has accepted. */
  score?(flow: Flow, output: Json): Promise<void>;
}

export type RunEnded = Extract<EventBody, { type: "run_ended" }>;

/** Does a run's work, and returns its closing event for the caller to journal. Only a bug of ours throws. */
export async function execute(engine: Engine, execution: Execution): Promise<RunEnded> {
  const { program, env, redactor, slots, script } = engine;
  const { journal, control, account } = execution;
  const review = createReviewGate(engine);
  const run: Run = {
    journal,
    control,
    env,
    redactor,
    account,
    script,
    reuse: execution.reuse,
    waitsForAnswers: engine.isTrial,
    slots,
    host: engine,
    workspace: execution.workspace,
    checkouts: execution.files?.checkouts,
    person: createPerson(journal, control, execution.repliers),
    failFast: createFailFast(execution.failFast ?? false),
    review,
    rulesFor: createRules(),
    runSpec: (call) => runNested(engine, review, call),
  };

  try {
    if (execution.files) await execution.files.resume();
    const flow = openFlow(run, program, execution.inputs);
    if (execution.planOnly) {
      await (await import("../supervisor/supervise.ts")).adoptPlan(flow);
      return { type: "run_ended", status: "stopped", reason: "planned, and not yet run" };
    }
    const { failure, output, byTask } = await runFlow(flow, review.inspectRun);
    let reason = failure ?? (await review.finish(flow, output ?? null));
    if (reason) skipThen(flow);
    else if (program.afterwards.length) reason = await runOwnThen(flow, output ?? null, review);
    if (!reason && execution.score) await execution.score(flow, output ?? null);
    return { type: "run_ended", status: reason ? "failed" : "done", reason, output, byTask };
  } catch (error) {
    if (error instanceof Failure) return { type: "run_ended", status: "failed", reason: error.message };
    if (!(error instanceof Halted)) throw error;
    const { status, message } = control.halted ?? error;
    return { type: "run_ended", status, reason: message };
  }
}
