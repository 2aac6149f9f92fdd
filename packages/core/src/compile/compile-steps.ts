import { type Json, type JsonSchema, type SubagentType, stringifyJson } from "@wavework/sdk";
import type { Step, ValueTemplate } from "../graph/task.ts";
import { runsSpec, traitsOf } from "../graph/traits.ts";
import { DEFAULT_TYPE } from "../spec/defaults.ts";
import type { StepEntry, TaskEntry } from "../spec/schema.ts";
import { schemaAsWritten, standardSchema } from "../spec/schema-dialects.ts";
import { inside, lostAKey, report, type Spot, type Written, wasDropped } from "../spec/source.ts";
import { checkUnexpanded } from "./check-unexpanded.ts";
import { compileAttach } from "./compile-attach.ts";
import { mergeOptions, optionLayers } from "./compile-options.ts";
import { findSpecialist, type Roster, typeAsSpecialist } from "./compile-specialists.ts";
import { compileEntries, compileShellText, compileTemplate, compileValue } from "./compile-template.ts";
import { compileTier } from "./compile-tier.ts";
import type { Context, Reach } from "./context.ts";
import { stepShape } from "./shapes.ts";

/** Where a step's keys come from: in a chain the task, and then the step itself. */
type Layers = Written<StepEntry>[];

const FOR_COMMANDS = ["env", "stdin", "sandbox"] as const;
const FOR_SUBAGENTS = ["specialist", "tier", "with", "attach"] as const;

export function compileSteps(task: Written<TaskEntry>, roster: Roster, reach: Reach): Step[] {
  const { chain } = task.value;
  const entries = chain?.flatMap((value, index) => ({ value, at: inside(task.at, "chain", index) })) ?? [task];
  checkKeys(task, entries);
  let steps: Step[] = [];
  for (const entry of entries) {
    if (chain) checkKeys(entry, [entry]);
    const layers = chain ? [task, entry] : [task];
    const stepReach = steps.length === 0 ? reach : { ...reach, previous: { shape: stepShape(steps.at(-1)) } };
    const { run } = entry.value;
    const step =
      run === undefined
        ? subagentStep(entry, layers, roster, stepReach)
        : commandStep(run, entry.at, layers, stepReach);
    const [schema, second] = (entry === entries.at(-1) ? layers : [entry]).filter(({ value }) => value.schema);
    if (second)
      report(
        inside(second.at, "schema"),
        "the task's schema is already its last step's",
        "remove one of the two",
        "key",
      );
    if (schema?.value.schema)
      step.schema = internSchema(schema.value.schema, inside(schema.at, "schema"), reach.context);
    else if (layers.some(({ at }) => wasDropped(inside(at, "schema")))) step.schema = {};
    const attach = run === undefined ? compileAttach(layers, step, stepReach) : [];
    if (attach.length) step.attach = attach;
    if (chain) checkIgnored(entry, [step], reach.context);
    steps = steps.concat(step);
  }
  checkIgnored(task, steps, reach.context);
  return steps;
}

/** Reports the keys of a task or step that the subagent types of its `steps` would ignore. */
function checkIgnored({ value, at }: Written<TaskEntry>, steps: Step[], { registry }: Context): void {
  const [first] = steps;
  if (!first) return;
  const traits = steps.map(({ specialist }) => traitsOf(registry, specialist));
  const reportIgnored = (key: keyof TaskEntry, why: string, fixForNestedSpec: string) => {
    if (value[key] === undefined) return;
    const fix = runsSpec(registry, first.specialist) ? fixForNestedSpec : "remove it";
    report(inside(at, key), `"${key}" does nothing here: the type "${first.specialist.type}" ${why}`, fix, "key");
  };
  if (traits.every(({ waits }) => waits)) {
    // A task's timeout also holds for its checks.
    const hasChecks = value.check !== undefined || steps.some(({ specialist }) => specialist.checks.length > 0);
    if (!hasChecks) reportIgnored("timeout", "has no time limit", "set limits.timeout in the nested spec");
    if (traits.every(({ model }) => model === false)) {
      reportIgnored("tier", "calls no model", "set it on the nested spec's tasks");
    }
  }
  if (traits.every(({ prompt }) => prompt === "ignored")) {
    reportIgnored("prompt", "reads no prompt", "make the text one of the nested spec's inputs, under with");
  }
}

function needsPrompt({ prompt, waits, model }: SubagentType): boolean {
  return prompt ? prompt === "required" : !waits && model !== false;
}

/** Reports the keys of a task or step that exclude one another, or that none of its `steps` would use. */
function checkKeys({ value, at }: Written<TaskEntry>, steps: Layers): void {
  const [first, second] = (["prompt", "run", "chain"] as const).filter((key) => value[key] !== undefined);
  if (second) {
    report(
      inside(at, second),
      `"${first}" and "${second}" exclude one another`,
      "to do one after the other, make each a step of a chain",
      "key",
    );
    return;
  }
  if (lostAKey(at) || steps.some((step) => lostAKey(step.at)) || steps.length === 0) return;
  const commands = steps.filter((step) => step.value.run !== undefined).length;
  for (const key of commands === 0 ? FOR_COMMANDS : commands === steps.length ? FOR_SUBAGENTS : []) {
    if (value[key] === undefined) continue;
    report(
      inside(at, key),
      `"${key}" ${commands === 0 ? "goes only with" : "doesn't go with"} "run"`,
      "remove it",
      "key",
    );
  }
}

const lastWith = (layers: Layers, key: keyof StepEntry) => layers.findLast(({ value }) => value[key] !== undefined);

function subagentStep({ value, at }: Written<StepEntry>, layers: Layers, roster: Roster, reach: Reach): Step {
  const { context } = reach;
  const naming = lastWith(layers, "specialist");
  const name = naming?.value.specialist;
  const found =
    naming && name
      ? findSpecialist(name, inside(naming.at, "specialist"), roster, context)
      : roster.get(DEFAULT_TYPE.task);
  // An unknown specialist has no type, so nothing more is said of its options or its output.
  const specialist = found?.specialist ?? typeAsSpecialist("", context.registry);
  const type = context.registry.subagents.get(specialist.type);
  if (value.prompt === undefined && type && needsPrompt(type) && !lostAKey(at) && !wasDropped(at)) {
    report(
      at,
      `this ${layers.length > 1 ? "step" : "task"} has nothing to do`,
      `give it ${layers.length > 1 ? "a prompt or a run" : "a prompt, a run or a chain"}`,
    );
  }
  const written = layers.flatMap((layer) => optionLayers(layer.value.with, specialist.type, layer.at, reach));
  const tiers = layers.map((layer) => compileTier(layer.value.tier, layer.at, context));
  const { tier, ladder } = tiers.findLast(Boolean) ?? specialist;
  return {
    specialist,
    prompt: compileTemplate(value.prompt ?? "", inside(at, "prompt"), reach),
    options: mergeOptions([...(found?.layers ?? []), ...written], specialist.type, at, context, !lostAKey(at)),
    tier,
    ladder,
  };
}

const shellAdvice = (placeholder: string) =>
  `hand it over with env: { VALUE: "${placeholder}" } and use "$VALUE", or with stdin: "${placeholder}"`;

function commandStep(run: string | string[], at: Spot, layers: Layers, reach: Reach): Step {
  const runAt = inside(at, "run");
  const map: Record<string, ValueTemplate> = {
    run: typeof run === "string" ? compileShellText(run, runAt, reach, shellAdvice) : compileValue(run, runAt, reach),
  };
  const env = layers.flatMap((layer) =>
    Object.entries(compileEntries(layer.value.env ?? {}, inside(layer.at, "env"), reach)),
  );
  if (env.length === 1 && env[0]?.[0] === "env") {
    report(
      inside(lastWith(layers, "env")?.at ?? at, "env"),
      "env is a map from names to values",
      "write env: { NAME: { env: NAME } }",
    );
  }
  if (env.length > 0) map.env = { map: Object.fromEntries(env) };
  for (const key of ["stdin", "sandbox"] as const) {
    const layer = lastWith(layers, key);
    if (layer) map[key] = compileValue(layer.value[key] ?? null, inside(layer.at, key), reach);
  }
  const specialist = typeAsSpecialist(DEFAULT_TYPE.command, reach.context.registry);
  return { specialist, prompt: [], options: { map }, tier: specialist.tier };
}

function internSchema(written: Record<string, Json>, at: Spot, context: Context): JsonSchema {
  const { schemas, later } = context;
  const exact = schemaAsWritten(written);
  const key = stringifyJson(exact);
  const known = schemas.get(key);
  if (known) return known;
  const schema = standardSchema(exact);
  schemas.set(key, schema);
  checkUnexpanded(written, at, context, "a schema", "say it in the prompt");
  later.push(async () => (await import("../spec/check-schema.ts")).checkSchema(written, at));
  return schema;
}
