// The step, when it is given `cases`.

import { load } from "../../api/load.ts";
import { refuse } from "../../diagnostics/diagnostic.ts";
import { scoringOnly } from "../../evaluation/engines.ts";
import { readEvaluation } from "../../evaluation/stored.ts";
import type { Program } from "../../graph/program.ts";
import { changesFiles } from "../../host/needs.ts";
import type { Stored } from "../../journal/store.ts";
import { evaluationResult } from "../../views/evaluation/stored.ts";
import { evaluationText } from "../../views/evaluation/text.ts";
import { evaluationSummary } from "../../views/step-summary.ts";
import { excerpt } from "../../views/terminal.ts";
import { inputsFrom } from "../flags.ts";
import { followEvaluation, printEvaluation } from "../follow-evaluation.ts";
import { stepInputs } from "./inputs.ts";
import { publish, publishingRefusal } from "./publish.ts";
import { mayHaveWriter, prepareSandbox } from "./sandbox.ts";
import type { EvalSettings } from "./settings.ts";

export async function evaluateInStep(settings: EvalSettings): Promise<number> {
  const { evalFlags: flags } = settings;
  const { id, folder } = await publishingRefusal(() => start(settings));
  const stored = readEvaluation(folder);
  const code = printEvaluation(stored, flags);
  const { status, reason = "" } = stored.state;
  const text = evaluationText(stored.findings, { color: false });
  const error = `Evaluation ${id} ${status}: ${excerpt(reason, "")}`;
  const summary = evaluationSummary(stored);
  await publish({ run: id, status, error, text, result: evaluationResult(stored), summary }, flags.workspace);
  return code;
}

async function start({ evalFlags: flags, ...settings }: EvalSettings): Promise<Stored> {
  if (settings.resume)
    refuse("a step with `cases` takes no `resume`", "to pay for nothing twice, add --reuse to its args");
  const specs = settings.spec.split("\n").flatMap((line) => line.trim() || []);
  const programs = await Promise.all(specs.map((spec) => load(spec, { ...flags, tier: undefined })));
  const inputs = stepInputs(settings.inputs, programs[0]?.inputs ?? {}, await inputsFrom(flags), { areAll: false });
  if (settings.prepareSandbox && flags.sandbox !== false && programs.some(needsSandbox)) prepareSandbox(process.env);
  return followEvaluation(specs, flags, inputs);
}

const needsSandbox = (program: Program): boolean =>
  mayHaveWriter(program) || changesFiles(program) || changesFiles(scoringOnly(program));
