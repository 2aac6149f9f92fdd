import type { Capability } from "@wavework/sdk";
import { rungsOf } from "../graph/ladder.ts";
import type { Program } from "../graph/program.ts";
import { writtenTasks } from "../graph/program.ts";
import type { CheckUse, Specialist, ValueTemplate } from "../graph/task.ts";
import { valuesOf } from "../graph/task.ts";
import {
  callsModel,
  checkUses,
  leavesSandbox,
  specialistUses,
  surelyWrites,
  toolUses,
  typeUses,
} from "../graph/traits.ts";
import { secretNames } from "../spec/secrets.ts";
import { overseerTier } from "../task/consult.ts";

/** What one spec may call on, as far as can be told before it runs. */
export interface Needs {
  program: Program;
  /** Those of its written tasks. */
  written: Set<Specialist>;
  /** Those, and the ones that its supervisor may assign. */
  specialists: Set<Specialist>;
  tiers: Set<string>;
  /** The variables that its commands, options and checks name. */
  variables: string[];
  /** It has a step, a check or a listed tool that runs commands, and doesn't say `sandbox: false`. */
  sandboxedCommands: boolean;
}

/** A spec and all those nested in it. */
export const programsIn = (program: Program): Program[] => [
  program,
  ...[...program.nested.values()].flatMap(programsIn),
];

function variablesIn(template: ValueTemplate): string[] {
  if ("json" in template) return secretNames(template.json);
  return "text" in template
    ? []
    : ("list" in template ? template.list : Object.values(template.map)).flatMap(variablesIn);
}

export function needsOf(program: Program): Needs {
  const tasks = writtenTasks(program);
  const steps = tasks.flatMap((task) => task.steps);
  const team = program.supervisor?.specialists ?? [];
  const written = new Set(steps.map(({ specialist }) => specialist));
  const specialists = new Set([...written, ...team]);
  const checks = [...program.checks, ...[...tasks, ...team].flatMap((each) => each.checks)];

  const { registry } = program;
  const calls = (specialist: Specialist) => callsModel(registry, specialist);
  const tiers = new Set(
    [...steps.filter(({ specialist }) => calls(specialist)), ...team.filter(calls)].flatMap(rungsOf),
  );
  if (program.supervisor || tasks.some(({ doneWhen, keep }) => doneWhen || keep === "best"))
    tiers.add(overseerTier(program));

  const options = new Set([...steps, ...team].map((each) => each.options));
  return {
    program,
    written,
    specialists,
    tiers,
    variables: [...options, ...checks.flatMap(valuesOf), { map: program.sandboxEnv }].flatMap(variablesIn),
    sandboxedCommands:
      program.setup !== undefined ||
      steps.some((step) => typeUses(registry, step.specialist, "commands") && !leavesSandbox(registry, step)) ||
      checks.some((check) => checkUses(registry, check, "commands")) ||
      [...specialists].some(
        ({ listsTools, tools }) => listsTools && tools.some((tool) => toolUses(registry, tool, "commands")),
      ),
  };
}

export function checksOf({ program, specialists }: Needs): CheckUse[] {
  return [...program.checks, ...[...writtenTasks(program), ...specialists].flatMap((each) => each.checks)];
}

/** Whether any of a spec's subagent types, tools or checks declares a capability. */
export function specUses(needs: Needs, capability: Capability): boolean {
  const { registry } = needs.program;
  return (
    [...needs.specialists].some((specialist) => specialistUses(registry, specialist, capability)) ||
    checksOf(needs).some((check) => checkUses(registry, check, capability))
  );
}

export const runsCommands = (needs: Needs): boolean => specUses(needs, "commands");

/** Whether a spec, or one nested in it, may change files by a command or by `save`. */
export const changesFiles = (program: Program): boolean =>
  programsIn(program).some((each) => runsCommands(needsOf(each)) || writtenTasks(each).some(({ save }) => save));

/** Whether a run of this spec is reviewed, provided that its writers change something. */
export function willBeReviewed(program: Program): boolean {
  const hasWriter = (each: Program) => [...needsOf(each).specialists].some((one) => surelyWrites(each.registry, one));
  return programsIn(program).some((each) => each.review === "always" || hasWriter(each));
}
