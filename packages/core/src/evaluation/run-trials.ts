// Runs an evaluation's rows on the batch engine.

import { resolve } from "node:path";
import { type Evaluation, type SessionEnd, treesFolder, trialAt, type Variant } from "../fanout/format.ts";
import { runLocally, type SessionRequest } from "../fanout/run-local.ts";
import type { BatchState } from "../fanout/state.ts";
import { existing } from "../files/real-path.ts";
import type { Engine } from "../host/engine.ts";
import { programsIn } from "../host/needs.ts";
import { caseScopes } from "./cases.ts";
import type { TrialEngine } from "./engines.ts";
import type { OwnTrees } from "./own-trees.ts";
import { type ReadyVariant, runTrial } from "./run-trial.ts";
import { type EvaluatedSpecs, ladderTaskOf } from "./variants.ts";

export async function runTrials(
  { scorer, variants }: EvaluatedSpecs,
  engines: TrialEngine[],
  root: string,
  request: SessionRequest & { notices: string[] },
): Promise<SessionEnd> {
  const { folder, state } = request.log;
  const evaluation = state.manifest.evaluation as Evaluation;
  const [first] = engines as [TrialEngine];
  const specs = variants.flatMap(programsIn).flatMap((program) => [program.file, ...program.expectFiles]);
  const hidden = [...new Set([resolve(root, state.manifest.itemsPath ?? ""), ...specs])].flatMap(existing);
  const treesBySpec = new Map<string, OwnTrees>();

  async function treesFor(engine: Engine, { spec }: Variant): Promise<OwnTrees> {
    const { program, env, redactor, hasWriter } = engine;
    const own = treesFolder(folder, evaluation, spec);
    const options = { root, sources: program.sources, env, redactor, hasWriter, hidden, folder: own };
    const trees = treesBySpec.get(spec) ?? (await (await import("./own-trees.ts")).openOwnTrees(engine, options));
    treesBySpec.set(spec, trees);
    return trees;
  }

  try {
    const ready: ReadyVariant[] = [];
    for (const [index, engine] of engines.entries()) {
      const trees = engine.hasOwnTree ? await treesFor(engine, evaluation.variants[index] as Variant) : undefined;
      ready.push({ engine, trees, ladderTask: ladderTaskOf(engine.program)?.id });
    }
    const scopeOf = caseScopes(scorer);
    const plugins = [...new Set(engines.flatMap((engine) => engine.plugins))];
    const end = await runLocally({ ...first, plugins }, root, request, {
      hidden,
      notices: [...request.notices, ...engines.flatMap(({ notices }) => notices)],
      runOne(context, work, columns) {
        const { variant, repeat } = trialAt(evaluation, work.row);
        return runTrial(context, work, ready[variant] as ReadyVariant, {
          scorer,
          repeat,
          scopeFor: (inputs) => scopeOf(inputs, columns),
        });
      },
    });
    return unfinishedIfFailed(end, state);
  } finally {
    for (const trees of treesBySpec.values()) trees.close();
  }
}

/** Only a low score fails an evaluation. Anything else that would fail a batch leaves it unfinished, to be resumed. */
function unfinishedIfFailed(end: SessionEnd, { session, failed }: BatchState): SessionEnd {
  if (end.status !== "failed") return end;
  const ranAll = session.ended === session.due;
  return { status: "stopped", reason: ranAll ? `${failed} of its runs could not be scored` : end.reason };
}
