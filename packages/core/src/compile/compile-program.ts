import { basename, extname } from "node:path";
import type { Program } from "../graph/program.ts";
import type { Specialist } from "../graph/task.ts";
import { isApproval, surelyWrites } from "../graph/traits.ts";
import type { Registry } from "../registry/registry.ts";
import { NO_WRITER_FOR_BRANCH } from "../spec/branch-name.ts";
import { DEFAULT_TEAM, DEFAULT_TYPE } from "../spec/defaults.ts";
import { declaredInputs } from "../spec/inputs.ts";
import type { ConfigFile, SpecFile } from "../spec/schema.ts";
import { inside, lostAKey, report, type Spot, type Written, wasDropped } from "../spec/source.ts";
import type { Settings } from "../spec/spec.ts";
import { DEFAULT_TIER } from "../spec/tiers.ts";
import { asList } from "../spec/values.ts";
import { checkUnexpandedSettings } from "./check-unexpanded.ts";
import { compileChecks } from "./compile-checks.ts";
import { compileExpect } from "./compile-expect.ts";
import { mergeOptions } from "./compile-options.ts";
import { compileSpecialists, findSpecialist, type Roster, type SpecialistSource } from "./compile-specialists.ts";
import { compileTasks, idOf } from "./compile-tasks.ts";
import { compileTemplate } from "./compile-template.ts";
import { compileThen } from "./compile-then.ts";
import { compileTier } from "./compile-tier.ts";
import { compileBranch, compileRuleFiles, compileSandboxEnv, compileSetup } from "./compile-workspace-keys.ts";
import type { Context, NestedUse } from "./context.ts";
import { replaceTiers } from "./replace-tiers.ts";

export interface ProgramParts {
  spec: Written<SpecFile>;
  config?: Written<ConfigFile>;
  settings: Settings;
  env: Context["env"];
  registry: Registry;
  /** The name that `--branch` gave. */
  branch?: string;
  /** The name that `--tier` gave. */
  tier?: string;
  /** An evaluation is to run it. */
  isTrial?: boolean;
  /** The config's and the spec's, with agent files read. */
  specialists: Map<string, SpecialistSource>;
}

/** A program without the fields that describe the files it was loaded from. */
export type Compiled = Omit<
  Program,
  | "nested"
  | "sources"
  | "included"
  | "expectFiles"
  | "readRecords"
  | "text"
  | "config"
  | "pluginUses"
  | "secrets"
  | "unset"
>;

/** Reads no file. Mistakes go to the spec's problems; while there are any, the result must not be run. */
export async function compileProgram(parts: ProgramParts): Promise<{ compiled: Compiled; nested: NestedUse[] }> {
  const { spec, registry } = parts;
  const { value, at } = spec;
  const { tasks = [], goal } = value;
  const context: Context = {
    at,
    registry,
    settings: parts.settings,
    env: parts.env,
    notices: [],
    inputs: declaredInputs(spec),
    ids: new Set(Array.from(tasks, idOf)),
    lostIds:
      at.source.dropped.size > 0 && [0, ...tasks.keys()].some((index) => wasDropped(inside(at, "tasks", index, "id"))),
    isEvaluated: parts.isTrial || value.expect !== undefined,
    tasks: new Map(),
    later: [],
    schemas: new Map(),
    nested: [],
    parseCondition: [...tasks, ...(value.then ?? [])].some((task) => task?.if)
      ? (await import("../graph/condition.ts")).parseCondition
      : undefined,
  };
  if (goal === undefined && !lostAKey(at)) {
    if (value.supervisor)
      report(inside(at, "supervisor"), "a supervisor needs a goal", "add goal: …, or remove this", "key");
    else if (tasks.length === 0)
      report(inside(at, "tasks"), "this spec has nothing to do", "give it tasks, a goal or both");
  }

  checkUnexpandedSettings([parts.config, spec], context);

  const roster = compileSpecialists(parts.specialists, context);
  const afterTasks = { context, uses: new Map() };
  const compiled: Compiled = {
    ...context.settings,
    file: at.source.file,
    name: value.name ?? basename(at.source.file, extname(at.source.file)),
    description: value.description,
    inputs: context.inputs,
    notices: context.notices,
    registry,
    specialists: new Map([...roster].map(([name, { specialist }]) => [name, specialist])),
    graph: compileTasks(tasks, roster, context, goal !== undefined),
    afterwards: value.then ? compileThen(value.then, roster, context) : [],
    supervisor: goal === undefined ? undefined : compileSupervisor(goal, value, parts.specialists, roster, context),
    setup: value.setup === undefined ? undefined : compileSetup(value.setup, context),
    sandboxEnv: compileSandboxEnv(parts, context),
    ruleFiles: value.context === undefined ? undefined : compileRuleFiles(asList(value.context), context),
    branch: compileBranch(value.branch, parts.branch, context),
    checks: compileChecks(value.check, inside(at, "check"), afterTasks),
    expect: compileExpect(value.expect, context),
    output: value.output === undefined ? undefined : compileTemplate(value.output, inside(at, "output"), afterTasks),
  };
  if (value.branch !== undefined && !mayHaveWriter(compiled, context))
    report(inside(at, "branch"), NO_WRITER_FOR_BRANCH, "give a task specialist: executor, or remove it", "key");
  for (const check of context.later) await check();
  if (parts.tier !== undefined) replaceTiers(compiled, parts.tier);
  return { compiled, nested: context.nested };
}

/** Only a run can tell what an MCP server's tools do. */
function mayHaveWriter({ graph, supervisor, mcp, registry }: Compiled, { nested }: Context): boolean {
  const written = [...graph.tasks.values()].flatMap(({ steps }) => steps.map(({ specialist }) => specialist));
  const mayWrite = (specialist: Specialist) => !specialist.type || surelyWrites(registry, specialist);
  return (
    nested.length > 0 || Object.keys(mcp).length > 0 || [...written, ...(supervisor?.specialists ?? [])].some(mayWrite)
  );
}

function compileSupervisor(
  goal: string,
  { supervisor = {} }: SpecFile,
  declared: ProgramParts["specialists"],
  roster: Roster,
  context: Context,
): Program["supervisor"] {
  const at = inside(context.at, "supervisor");
  // A specialist named after the review's type sets up the review, and is no team by itself.
  const hasOwnTeam = [...declared.keys()].some((name) => name !== DEFAULT_TYPE.review);
  const names =
    supervisor.specialists ?? (hasOwnTeam ? [...declared.keys()] : DEFAULT_TEAM.filter((type) => roster.has(type)));
  const specialists = names.flatMap((name, index) => {
    const nameAt = inside(at, "specialists", index);
    const found = findSpecialist(name, nameAt, roster, context);
    if (found && !declared.has(name) && !isAssignable(name, nameAt, context)) return [];
    // A planned task brings no options, so the specialist's own must be complete.
    if (found) mergeOptions(found.layers, found.specialist.type, declared.get(name)?.at ?? nameAt, context, true);
    return found?.specialist ?? [];
  });
  return {
    goal: compileTemplate(goal, inside(context.at, "goal"), { context }),
    tier: compileTier(supervisor.tier, at, context)?.tier ?? DEFAULT_TIER,
    instructions: compileTemplate(supervisor.instructions ?? "", inside(at, "instructions"), { context }),
    specialists: [...new Set(specialists)],
  };
}

/** Whether a plan can use a subagent type as it is. Reports why not. */
function isAssignable(type: string, at: Spot, { registry }: Context): boolean {
  const required = asList(registry.subagents.get(type)?.input?.required);
  const asksPerson = isApproval(registry, { type });
  if (asksPerson) {
    report(at, "a supervisor cannot assign an approval", `write it under tasks, with specialist: ${type}`);
  } else if (required.length > 0) {
    const options = required.map((name) => `${name}: …`).join(", ");
    const fix = `declare a specialist with { type: ${type}, with: { ${options} } }, and name that here`;
    report(at, `the type "${type}" needs options, which a supervisor cannot give`, fix);
  }
  return !asksPerson && required.length === 0;
}
