// One run of one case by one variant, and its score.

import type { Json, Verdict } from "@wavework/sdk";
import { Halted } from "../control/control.ts";
import type { RowResult, Score } from "../fanout/format.ts";
import { type BatchContext, type RowWork, runRow } from "../fanout/run-row.ts";
import type { Program } from "../graph/program.ts";
import type { Scope } from "../graph/task.ts";
import type { Engine } from "../host/engine.ts";
import { attemptAt, verdictOf } from "../journal/attempts.ts";
import type { RunState } from "../journal/state.ts";
import type { Flow } from "../task/flow.ts";
import { foldCost, type TrialCost } from "./cost.ts";
import type { OwnTrees } from "./own-trees.ts";
import { scoreResult } from "./score.ts";

export interface ReadyVariant {
  engine: Engine;
  trees?: OwnTrees;
  /** The id of the task whose first attempt is scored apart, if ladders can be worked out. */
  ladderTask?: string;
}

export interface TrialCase {
  scorer: Program;
  /** Counts from 0. */
  repeat: number;
  scopeFor(inputs: Record<string, Json>): Scope;
}

export async function runTrial(
  context: BatchContext,
  work: RowWork,
  { engine, trees, ladderTask }: ReadyVariant,
  { scorer, repeat, scopeFor }: TrialCase,
): Promise<RowResult | undefined> {
  const tree = trees?.forRow(work.row, engine, context.workspace, context.control);
  const cost: TrialCost = { total: 0 };
  for (const line of work.earlier) foldCost(cost, line, ladderTask);
  let verdict: Verdict | undefined;

  async function score(flow: Flow, output: Json): Promise<void> {
    verdict = await scoreResult(flow, { scorer, scope: scopeFor(flow.inputs), output });
    if (verdict.broken) throw new Halted("stopped", verdict.reason);
  }

  function resultOf(state: RunState): RowResult {
    const { status, reason, output, unanswered } = state;
    // A model that didn't answer has said nothing of how good it is.
    const hasEnded = status === "done" || (status === "failed" && !unanswered);
    if (!hasEnded) return { status: "failed", reason: unanswered ?? reason, output };
    const passed = status === "done" && verdict?.pass === true;
    const why = status === "done" ? engine.redactor.redact(verdict?.reason ?? "") : `the run failed: ${reason}`;
    const score = { passed, costUsd: cost.total, first: firstAttempt(state, cost, ladderTask) };
    return { status: "done", reason: passed ? undefined : why, output: output ?? lastAnswer(state, ladderTask), score };
  }

  try {
    return await runRow(
      { ...context, engine, workspace: tree?.workspace ?? { ...context.workspace, save: refuseSave } },
      {
        ...work,
        trial: {
          repeat,
          onEvent: (event) => foldCost(cost, event, ladderTask),
          prepare: (journal, inputs) => ({ files: tree?.open(journal, inputs), score }),
          resultOf,
        },
      },
    );
  } finally {
    tree?.close();
  }
}

/** A spec that is known to save has a tree. This is for one that a plugin names only while it runs. */
async function refuseSave(): Promise<never> {
  throw new Error("an evaluation saves only in a case's own tree, so a plugin must declare uses: [commands]");
}

function firstAttempt(state: RunState, { total, beforeRetry }: TrialCost, task?: string): Score["first"] {
  if (task === undefined) return undefined;
  if (beforeRetry) return { accepted: false, costUsd: beforeRetry.total };
  if (state.tasks.get(task)?.status !== "failed") return { accepted: true, costUsd: total };
  const attempt = attemptAt(state, { task });
  const endsLadder = attempt && ((attempt.final && !attempt.tooHard) || verdictOf(attempt)?.broken);
  return { accepted: false, costUsd: total, endsLadder: endsLadder || undefined };
}

/** A failed run has no result, but what its one model task answered is worth a look. */
const lastAnswer = (state: RunState, task?: string): Json | undefined =>
  task === undefined ? undefined : attemptAt(state, { task })?.output;
