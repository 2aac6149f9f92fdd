import { suggest } from "../diagnostics/nearest.ts";
import type { Specialist } from "../graph/task.ts";
import { GIVE_UP } from "../registry/give-up.ts";
import type { Registry } from "../registry/registry.ts";
import { DEFAULT_TYPE } from "../spec/defaults.ts";
import type { SpecialistEntry } from "../spec/schema.ts";
import { inside, report, type Spot, type Written, wasDropped } from "../spec/source.ts";
import { DEFAULT_TIER } from "../spec/tiers.ts";
import { checkUnexpanded } from "./check-unexpanded.ts";
import { compileChecks } from "./compile-checks.ts";
import { mergeOptions, NO_OPTIONS, type OptionLayer, optionLayers } from "./compile-options.ts";
import { compileTemplate } from "./compile-template.ts";
import { compileTier } from "./compile-tier.ts";
import type { Context } from "./context.ts";

/** A specialist as it was declared. An agent file's instructions are plain text. */
export type SpecialistSource = Written<SpecialistEntry> & { fromAgentFile?: boolean };

/** Every specialist that can be named, with the `with` that it was written with. */
export type Roster = Map<string, { specialist: Specialist; layers: OptionLayer[] }>;

const USE_RUN = [
  `"${DEFAULT_TYPE.command}" is what run uses, and cannot be named`,
  "give the task run: COMMAND in place of a prompt",
] as const;

/** A subagent type, used as it is. */
export function typeAsSpecialist(type: string, registry: Registry): Specialist {
  const { description = "", tools = [], output } = registry.subagents.get(type) ?? {};
  return {
    name: type,
    type,
    description,
    instructions: [],
    tier: DEFAULT_TIER,
    tools,
    listsTools: false,
    checks: [],
    options: NO_OPTIONS,
    output,
  };
}

const nameableTypes = ({ subagents }: Registry) =>
  [...subagents.keys()].filter((type) => type !== DEFAULT_TYPE.command);

export function compileSpecialists(declared: Map<string, SpecialistSource>, context: Context): Roster {
  const roster: Roster = new Map();
  for (const [name, source] of declared) roster.set(name, compileSpecialist(name, source, context));
  for (const type of nameableTypes(context.registry)) {
    if (!roster.has(type)) roster.set(type, { specialist: typeAsSpecialist(type, context.registry), layers: [] });
  }
  return roster;
}

export function findSpecialist(name: string, at: Spot, roster: Roster, context: Context): ReturnType<Roster["get"]> {
  const found = roster.get(name);
  if (found || wasDropped(inside(context.at, "specialists", name))) return found;
  if (name === DEFAULT_TYPE.command) return void report(at, ...USE_RUN);
  return void report(at, `unknown specialist "${name}"`, () => suggest(name, roster.keys()));
}

function compileSpecialist(name: string, { value, at, fromAgentFile }: SpecialistSource, context: Context) {
  const { registry } = context;
  const { type = DEFAULT_TYPE.task, instructions = "" } = value;
  if (type === DEFAULT_TYPE.command) report(inside(at, "type"), ...USE_RUN);
  else if (value.type && !registry.subagents.has(type)) {
    report(inside(at, "type"), `unknown subagent type "${type}"`, suggest(type, nameableTypes(registry)));
  }
  value.tools?.forEach((tool, index) => {
    if (tool !== GIVE_UP) checkTool(tool, type, inside(at, "tools", index), context);
  });
  if (!fromAgentFile) {
    checkUnexpanded(value.description, inside(at, "description"), context, "a description", "move it to instructions");
  }

  const base = typeAsSpecialist(type, registry);
  const layers = optionLayers(value.with, type, at, { context });
  const specialist: Specialist = {
    name,
    type,
    description: value.description ?? base.description,
    instructions: fromAgentFile
      ? [instructions]
      : compileTemplate(instructions, inside(at, "instructions"), { context }),
    ...(compileTier(value.tier, at, context) ?? { tier: base.tier }),
    tools: value.tools ? [...new Set(value.tools)].filter((tool) => tool !== GIVE_UP) : base.tools,
    listsTools: value.tools !== undefined,
    fromAgentFile,
    checks: compileChecks(value.check, inside(at, "check"), { context }),
    options: mergeOptions(layers, type, at, context, false),
    output: base.output,
  };
  return { specialist, layers };
}

function checkTool(name: string, type: string, at: Spot, { registry, settings, at: top }: Context): void {
  const tool = registry.tools.get(name);
  const [server = ""] = name.split("/");
  if (tool) {
    if (tool.readOnly || !registry.subagents.get(type)?.readOnly) return;
    report(
      at,
      `the type "${type}" only reads, so it cannot be given "${name}"`,
      "remove the tool, or use type: executor",
    );
  } else if (name !== "*" && !Object.hasOwn(settings.mcp, server) && !wasDropped(inside(top, "mcp", server))) {
    const servers = Object.keys(settings.mcp);
    if (server === name) report(at, `unknown tool "${name}"`, suggest(name, [...registry.tools.keys(), ...servers]));
    else report(at, `unknown MCP server "${server}"`, suggest(server, servers) ?? "declare it under mcp");
  }
}
