import { resumeRun } from "../../api/start-run.ts";
import { refuse } from "../../diagnostics/diagnostic.ts";
import { refersToBatch } from "../batch-id.ts";
import { follow, printRunResult } from "../follow.ts";
import type { BatchFlags } from "../follow-batch.ts";

export default async function resume(
  run: string | undefined,
  { approve, reject, ...flags }: BatchFlags & { approve?: string[]; reject?: string[] },
): Promise<number> {
  // Only a run has approvals, so an answer with no id is for the latest run.
  const hasAnswers = approve !== undefined || reject !== undefined;
  const answersLatestRun = hasAnswers && run === undefined;
  if (!answersLatestRun && refersToBatch(flags.workspace ?? ".", run)) {
    if (hasAnswers) refuse("a batch has no approvals to answer");
    return goOnWithBatch(run, flags);
  }
  if (flags.queue !== undefined) refuse("--queue is for a batch, and this is a run");
  const state = await follow(flags, (hooks) => resumeRun(run, { ...flags, ...hooks, answers: { approve, reject } }));
  return printRunResult(state, flags);
}

async function goOnWithBatch(id: string | undefined, flags: BatchFlags): Promise<number> {
  if (!flags.wait) return (await import("../detach.ts")).detach(id, flags);
  const [{ followBatch }, { resumeBatch }] = await Promise.all([
    import("../follow-batch.ts"),
    import("../../api/batch.ts"),
  ]);
  return followBatch(flags, (hooks) => resumeBatch(id, { ...flags, ...hooks }));
}
