import { resumeRun } from "../../api/start-run.ts";
import { refuse } from "../../diagnostics/diagnostic.ts";
import { readManifest } from "../../fanout/format.ts";
import { findStored } from "../../journal/store.ts";
import type { Said } from "../../run/replies.ts";
import { refersToBatch } from "../batch-id.ts";
import { inputsFrom } from "../flags.ts";
import { follow, printRunResult } from "../follow.ts";
import type { BatchFlags } from "../follow-batch.ts";
import { splitSaid } from "../shared-flags.ts";

export default async function resume(run: string | undefined, given: BatchFlags & Said): Promise<number> {
  const { flags, said } = splitSaid(given);
  // Only a run can be answered, so an answer with no id is for the latest run.
  const answersLatestRun = said && run === undefined;
  if (!answersLatestRun && refersToBatch(flags.workspace ?? ".", run)) {
    if (said) refuse("a batch has no approvals or questions to answer, and takes no follow-up");
    if (flags.input || flags.file)
      refuse("a resumed batch keeps its inputs", "for others, start one with `wavework fanout`");
    return goOnWithBatch(run, flags);
  }
  if (flags.limit !== undefined) refuse("--limit is for a batch, and this is a run");
  if (flags.queue !== undefined) refuse("--queue is for a batch, and this is a run");
  if (flags.batchApi !== undefined) refuse("--batch-api and --no-batch-api are for a batch, and this is a run");
  const inputs = await inputsFrom(flags);
  const state = await follow(flags, (hooks) => resumeRun(run, { ...flags, ...hooks, inputs, said }));
  return printRunResult(state, flags);
}

async function goOnWithBatch(id: string | undefined, flags: BatchFlags): Promise<number> {
  const { folder } = findStored(flags.workspace ?? ".", "batches", id);
  const { evaluation } = readManifest(folder);
  if (!flags.wait && !evaluation) return (await import("../detach.ts")).detach(id, flags);
  const [{ followBatch }, { resumeBatch }] = await Promise.all([
    import("../follow-batch.ts"),
    import("../../api/batch.ts"),
  ]);
  const start = (hooks: object) => resumeBatch(id, { ...flags, ...hooks });
  return evaluation
    ? (await import("../follow-evaluation.ts")).goOnWithEvaluation(folder, flags, start)
    : followBatch(flags, start);
}
