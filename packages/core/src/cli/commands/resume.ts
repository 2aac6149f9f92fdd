import { resumeRun } from "../../api/session.ts";
import { refuse } from "../../diagnostics/diagnostic.ts";
import { meansBatch } from "../batch-id.ts";
import { conclude, follow } from "../follow.ts";
import type { BatchFlags } from "../follow-batch.ts";

export default async function resume(
  run: string | undefined,
  { approve, reject, ...flags }: BatchFlags & { approve?: string[]; reject?: string[] },
): Promise<number> {
  // Only a run has approvals, so an answer with no id is for the latest run.
  const answers = approve ?? reject;
  if (meansBatch(flags.workspace ?? ".", run) && !(answers && run === undefined)) {
    if (answers) refuse("a batch has no approvals to answer");
    return goOnWithBatch(run, flags);
  }
  if (flags.queue !== undefined) refuse("--queue is for a batch, and this is a run");
  return conclude(
    await follow(flags, (hooks) => resumeRun(run, { ...flags, ...hooks, answers: { approve, reject } })),
    flags,
  );
}

async function goOnWithBatch(id: string | undefined, flags: BatchFlags): Promise<number> {
  if (!flags.wait) return (await import("../detach.ts")).detach(id, flags);
  const [{ followBatch }, { resumeBatch }] = await Promise.all([
    import("../follow-batch.ts"),
    import("../../api/batch.ts"),
  ]);
  return followBatch(flags, (hooks) => resumeBatch(id, { ...flags, ...hooks }));
}
