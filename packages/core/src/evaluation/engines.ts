// An engine for each variant. They share their slots, their providers' queues and their secrets.

import { buildGraph } from "../graph/build-graph.ts";
import type { Program } from "../graph/program.ts";
import { type Engine, type EngineOptions, openEngine } from "../host/engine.ts";
import { changesFiles } from "../host/needs.ts";
import { refuseAny, unreadyTiers } from "../host/preflight.ts";
import { checksIn, judgesIn, tierOfJudge } from "./score.ts";
import type { EvaluatedSpecs } from "./variants.ts";

export type TrialEngine = Engine & { hasOwnTree: boolean };

const NO_COMMANDS = "an evaluation runs commands only in a case's own tree, so a plugin must declare uses: [commands]";

/** A spec that does nothing but run `expect`'s checks, so that what they need is checked as any spec's is. */
export const scoringOnly = (scorer: Program): Program => ({
  ...scorer,
  graph: buildGraph(new Map()).graph,
  supervisor: undefined,
  nested: new Map(),
  review: "changes",
  checks: checksIn(scorer),
});

/** Opens them for `use`, and closes them afterwards. Throws a `Refusal` before anything is spent. */
export async function withEngines<Result>(
  { scorer, variants }: EvaluatedSpecs,
  options: EngineOptions,
  use: (engines: TrialEngine[]) => Promise<Result>,
): Promise<Result> {
  const scoring = scoringOnly(scorer);
  const opened: TrialEngine[] = [];
  async function open(program: Program): Promise<void> {
    const hasOwnTree = changesFiles(program) || changesFiles(scoring);
    const engine = await openEngine(program, { ...options, hasOwnTree, sibling: opened[0] });
    opened.push({
      ...engine,
      hasOwnTree: hasOwnTree || engine.hasWriter,
      isUnattended: true,
      forbidsCommands: NO_COMMANDS,
    });
  }

  try {
    for (const program of variants) await open(program);
    const engines = [...opened];
    const judgeTiers = options.replies ? [] : judgesIn(scorer).map((entry) => tierOfJudge(scorer, entry));
    const costCap = scorer.limits.cost_usd !== undefined;
    refuseAny(await unreadyTiers(scorer, judgeTiers, (engines[0] as Engine).routes, { env: options.env, costCap }));
    // This comes last, so that it makes the judge's key a known secret too.
    await open(scoring);
    return await use(engines);
  } finally {
    await Promise.all(opened.map((engine) => engine.close()));
  }
}
