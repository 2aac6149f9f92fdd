import type { Program } from "../graph/program.ts";
import type { CheckUse, Specialist, ValueTemplate } from "../graph/task.ts";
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
  /** It has a `run`, as a step or a check, that doesn't say `sandbox: false`; or it lists `shell`. */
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
  const tasks = [...program.graph.tasks.values()];
  const steps = tasks.flatMap((task) => task.steps);
  const team = program.supervisor?.specialists ?? [];
  const written = new Set(steps.map(({ specialist }) => specialist));
  const specialists = new Set([...written, ...team]);
  const checks = [...program.checks, ...[...tasks, ...team].flatMap((each) => each.checks)];

  const calls = ({ type }: Specialist) => program.registry.subagents.get(type)?.model !== false;
  const tiers = new Set(
    [...steps.filter(({ specialist }) => calls(specialist)), ...team.filter(calls)].map(({ tier }) => tier),
  );
  if (program.supervisor || tasks.some(({ doneWhen }) => doneWhen)) tiers.add(overseerTier(program));

  const options = new Set([...steps, ...team].map((each) => each.options));
  return {
    program,
    written,
    specialists,
    tiers,
    variables: [...options, ...checks.map(({ input }) => input)].flatMap(variablesIn),
    sandboxedCommands:
      steps.some(({ specialist, unsandboxed }) => specialist.type === "command" && !unsandboxed) ||
      checks.some(({ name }) => name === "run") ||
      [...specialists].some(({ listsTools, tools }) => listsTools && tools.includes("shell")),
  };
}

export function checksOf({ program, specialists }: Needs): CheckUse[] {
  return [...program.checks, ...[...program.graph.tasks.values(), ...specialists].flatMap((each) => each.checks)];
}

export const runsCommands = (needs: Needs): boolean =>
  [...needs.specialists].some(({ type }) => type === "command") || checksOf(needs).some(({ name }) => name === "run");
