// Starting and resuming an evaluation: all that is checked and loaded before its rows run.

import { rmSync } from "node:fs";
import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { refuse } from "../diagnostics/diagnostic.ts";
import { findBaseline, keepBaseline } from "../evaluation/baseline.ts";
import { caseChecker } from "../evaluation/cases.ts";
import { withEngines } from "../evaluation/engines.ts";
import { runTrials } from "../evaluation/run-trials.ts";
import {
  checkSpecs,
  type EvaluatedSpecs,
  versionOfScoring,
  versionOfSpec,
  withSharedCaps,
} from "../evaluation/variants.ts";
import { noticeOfOldScores } from "../fanout/changed-attachments.ts";
import { createBatch } from "../fanout/create.ts";
import type { Evaluation, Variant } from "../fanout/format.ts";
import type { BatchLog } from "../fanout/log.ts";
import type { Program } from "../graph/program.ts";
import type { Engine } from "../host/engine.ts";
import { realWorkspace } from "../host/engine.ts";
import type { Stored } from "../journal/store.ts";
import { type BatchRequest, type Runner, runSession, withSessionLog } from "./batch-session.ts";
import { load, loadOptions } from "./load.ts";
import type { EvaluateOptions } from "./options.ts";
import { portablePath, repliesOf, toStoredOptions } from "./stored-options.ts";

export type EvaluationRequest = BatchRequest & EvaluateOptions;

const MOST = { variants: 50, repeat: 100 };

/**
 * Checks the specs and all the cases, stores them as a batch and runs it.
 * @throws Refusal before anything is spent.
 */
export async function startEvaluation(specs: string[], request: EvaluationRequest): Promise<Stored> {
  const { cases: items, sheet, map, inputs = {}, tiers = [], repeat = 1, margin, minPass } = request;
  const root = realWorkspace(request.workspace);
  const wanted = specs.flatMap((spec) =>
    (tiers.length ? tiers : [undefined]).map((tier) => ({ spec: portablePath(root, spec), tier })),
  );
  if (wanted.length > MOST.variants)
    refuse(`an evaluation takes up to ${MOST.variants} variants, not ${wanted.length}`);
  const twice = wanted.find((one, index) => wanted.slice(0, index).some((other) => isDeepStrictEqual(one, other)));
  if (twice)
    refuse(
      `${twice.spec}${twice.tier ? ` on ${twice.tier}` : ""} is given twice`,
      "give it once; to see how much its results vary, add --repeat 3",
    );
  if (repeat > MOST.repeat) refuse(`a case can be repeated up to ${MOST.repeat} times, not ${repeat}`);
  const baseline = request.baseline === undefined ? undefined : findBaseline(root, request.baseline);
  const evaluated = await loadSpecs(root, wanted, request);
  const { scorer, variants } = evaluated;
  const evaluation: Evaluation = {
    variants: wanted.map((variant, index) => ({ ...variant, version: versionOfSpec(variants[index] as Program) })),
    scoring: versionOfScoring(scorer),
    ...{ repeat, margin, minPass, baseline: baseline?.id },
  };

  const notices = request.baseline === "latest" ? [`the baseline is ${baseline?.id}`] : [];
  return withRunner(evaluated, root, { ...request, notices }, async (runner) => {
    const { options, redactor } = runner;
    const source = { items, itemsPath: portablePath(root, items), sheet, map, inputs };
    const checker = caseChecker(items, scorer, inputs, map);
    const spec = portablePath(root, scorer.file);
    const stored = await createBatch({
      root,
      program: scorer,
      redactor,
      spec,
      ...source,
      options,
      evaluation,
      checker,
    });
    let hasBegun = false;
    const onStart: BatchRequest["onStart"] = (state) => {
      hasBegun = true;
      request.onStart?.(state);
    };
    try {
      if (baseline) notices.push(...keepBaseline(baseline, stored.folder));
      await withSessionLog(stored.folder, (log) => runSession(log, runner, { ...request, onStart }));
    } finally {
      if (!hasBegun) rmSync(stored.folder, { recursive: true, force: true });
    }
    return stored;
  });
}

/** Runs what has no score yet. Unlike a plain batch it refuses an edited spec, whose scores would be mixed with the old. */
export async function resumeEvaluation(root: string, log: BatchLog, request: BatchRequest): Promise<void> {
  const { variants, scoring } = log.state.manifest.evaluation as Evaluation;
  if (request.tier !== undefined) refuse("a resumed evaluation keeps its tiers", "start another with `wavework eval`");
  if (request.queue !== undefined || request.batchApi) refuse("an evaluation runs in this process, with live calls");
  const evaluated = await loadSpecs(root, variants, request);
  const edited = variants.find(({ version }, index) => version !== versionOfSpec(evaluated.variants[index] as Program));
  if (edited || scoring !== versionOfScoring(evaluated.scorer))
    refuse(
      `${edited ? `${edited.spec}, or a model that it uses,` : "expect, or the model that judges for it,"} has changed since this evaluation began, and old and new scores cannot be mixed`,
      "undo that change, or start another evaluation",
    );
  await withRunner(evaluated, root, { ...request, notices: [] }, (runner) => runSession(log, runner, request));
}

async function loadSpecs(
  root: string,
  wanted: Omit<Variant, "version">[],
  request: BatchRequest,
): Promise<EvaluatedSpecs> {
  const loadOne = ({ spec, tier }: Omit<Variant, "version">) =>
    load(resolve(root, spec), { ...request, tier, isTrial: true });
  const variants: Program[] = [];
  for (const variant of wanted) variants.push(await loadOne(variant));
  const [{ spec, tier }] = wanted as [Variant];
  const evaluated = { scorer: tier === undefined ? (variants[0] as Program) : await loadOne({ spec }), variants };
  checkSpecs(evaluated);
  return withSharedCaps(evaluated);
}

async function withRunner<Result>(
  evaluated: EvaluatedSpecs,
  root: string,
  request: BatchRequest & { notices: string[] },
  use: (runner: Runner) => Promise<Result>,
): Promise<Result> {
  const { record, branch, failFast, signal, sandbox, notices, limit } = request;
  if (record !== undefined || branch !== undefined || failFast)
    refuse("an evaluation takes none of --record, --branch and --fail-fast");
  const options = { ...loadOptions(request), isTrial: true, root, replies: await repliesOf(request), signal, sandbox };
  return withEngines(evaluated, options, (engines) => {
    const { redactor, env } = engines[0] as Engine;
    request.onSecrets?.(redactor.redact);
    return use({
      options: { ...toStoredOptions(root, request), limit },
      redactor,
      async run(session) {
        // A case with a tree of its own attaches files from that, and not from the workspace.
        const inWorkspace = !engines.some(({ hasOwnTree }) => hasOwnTree);
        const workspace = { root, sources: [], env };
        const oldScores = inWorkspace ? await noticeOfOldScores(session.log, evaluated.variants, workspace) : [];
        return runTrials(evaluated, engines, root, { ...session, notices: [...notices, ...oldScores] });
      },
    });
  });
}
