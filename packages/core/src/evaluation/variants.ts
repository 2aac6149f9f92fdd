// The specs of an evaluation, and all that they are refused for before anything is spent.

import { type Diagnostic, refuse } from "../diagnostics/diagnostic.ts";
import { refuseAttended } from "../fanout/unattended.ts";
import { type Program, writtenTasks } from "../graph/program.ts";
import type { Task } from "../graph/task.ts";
import { isModelWork, leavesSandbox, runsSpec } from "../graph/traits.ts";
import { needsOf, programsIn } from "../host/needs.ts";
import { refuseAny } from "../host/preflight.ts";
import { digest } from "../journal/digest.ts";
import { shownPath } from "../spec/read-text.ts";
import { judgesIn, tierOfJudge } from "./score.ts";

/** An evaluation's specs, compiled. */
export interface EvaluatedSpecs {
  /** The first spec on its own tiers. Its `expect` scores every variant. */
  scorer: Program;
  variants: Program[];
}

export function checkSpecs({ scorer, variants }: EvaluatedSpecs): void {
  if (!scorer.expect.length)
    refuse(
      `${shownPath(scorer.file)} has no expect, so nothing would score the results`,
      'add one at its top level, such as expect: [{ equals: "{case.label}" }]',
    );
  for (const program of variants) refuseAttended(program, { takesWriters: true });
  refuseAny(variants.flatMap((program) => [...differingInputs(scorer, program), ...unsandboxedTasks(program)]));
}

/** Defaults may differ, since that is one way to make a variant. */
function differingInputs(first: Program, other: Program): Diagnostic[] {
  function kindIn({ inputs }: Program, name: string): string {
    if (!Object.hasOwn(inputs, name)) return "missing";
    return `${inputs[name]?.default === undefined ? "a required" : "an optional"} ${inputs[name]?.type}`;
  }
  return Object.keys({ ...first.inputs, ...other.inputs })
    .filter((name) => kindIn(first, name) !== kindIn(other, name))
    .map((name) => ({
      message: `the specs' inputs differ: "${name}" is ${kindIn(first, name)} in ${shownPath(first.file)}, and ${kindIn(other, name)} in ${shownPath(other.file)}`,
      fix: "declare the same inputs in both, so that they get the same cases",
    }));
}

const unsandboxedTasks = (program: Program): Diagnostic[] =>
  programsIn(program).flatMap((each) =>
    writtenTasks(each)
      .filter(({ steps }) => steps.some((step) => leavesSandbox(each.registry, step)))
      .map(({ id }) => ({
        message: `an evaluation changes nothing, and the task "${id}" in ${shownPath(each.file)} says sandbox: false`,
        fix: "move it under then, which an evaluation skips",
      })),
  );

/** One set of caps holds for the whole evaluation: the lowest that any spec has. */
export function withSharedCaps({ scorer, variants }: EvaluatedSpecs): EvaluatedSpecs {
  function lowest(cap: "tokens" | "cost_usd"): number | undefined {
    const given = variants.flatMap(({ limits }) => limits[cap] ?? []);
    return given.length ? Math.min(...given) : undefined;
  }
  const shared = { tokens: lowest("tokens"), cost_usd: lowest("cost_usd"), concurrency: scorer.limits.concurrency };
  // All variants reuse replies or none does, so that old replies are not compared with fresh ones.
  const reuse = variants.some((program) => program.reuse);
  const capped = (program: Program): Program => ({ ...program, reuse, limits: { ...program.limits, ...shared } });
  return { scorer: capped(scorer), variants: variants.map(capped) };
}

function modelOf({ tiers }: Program, tier: string): unknown[] {
  const { model, effort, temperature, max_output_tokens } = tiers[tier] ?? {};
  return [model, effort, temperature, max_output_tokens];
}

/** Changes with `expect`, and with the models that judge for it. */
export const versionOfScoring = (scorer: Program): string =>
  digest([scorer.expect, judgesIn(scorer).map((entry) => modelOf(scorer, tierOfJudge(scorer, entry)))]);

/** Changes with whatever decides a spec's answers, and not with its caps, timeouts or providers' addresses. */
export function versionOfSpec(program: Program): string {
  const parts = programsIn(program).map((each) => {
    const { inputs, supervisor, checks, output, review, setup, ruleFiles, limits } = each;
    const models = [...needsOf(each).tiers].map((name) => modelOf(each, name));
    const tasks = writtenTasks(each).map(({ timeoutMs: _, ...task }) => task);
    const tries = [limits.retries, limits.turns, limits.fixes, limits.replans, limits.context_chars];
    return [inputs, tasks, supervisor, checks, output, review, setup, ruleFiles, models, tries];
  });
  return digest(parts);
}

/** The spec's one model task, if that is verified. What a ladder would do then follows from each tier's first attempts. */
export function ladderTaskOf(program: Program): Task | undefined {
  const { registry, supervisor } = program;
  const tasks = writtenTasks(program);
  const [task, another] = tasks.filter(({ steps }) =>
    steps.some(({ specialist }) => isModelWork(registry, specialist) || runsSpec(registry, specialist)),
  );
  const [step, second] = task?.steps ?? [];
  if (supervisor || !task || another || !step || second || task.items || tasks.some(({ redo }) => redo))
    return undefined;
  const isVerified = task.checks.length > 0 || task.doneWhen || step.schema;
  return isVerified && !step.ladder && !runsSpec(registry, step.specialist) ? task : undefined;
}
