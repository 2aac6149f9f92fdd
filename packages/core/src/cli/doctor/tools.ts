import { typeAsSpecialist } from "../../compile/compile-specialists.ts";
import { messageOf, Refusal } from "../../diagnostics/diagnostic.ts";
import { findGit } from "../../git/find-git.ts";
import type { Program } from "../../graph/program.ts";
import type { ToolResolver } from "../../host/equipment.ts";
import type { Needs } from "../../host/needs.ts";
import { includesWriter } from "../../host/preflight.ts";
import { probeSandbox } from "../../sandbox/sandbox.ts";
import { DEFAULT_TYPE } from "../../spec/defaults.ts";
import { type Env, secretNames } from "../../spec/secrets.ts";
import { counted } from "../../views/format.ts";
import { type Finding, note, ok, problem } from "./finding.ts";

/** Starts each MCP server, as a run would, and asks for its tools. */
export function checkServers(program: Program, toolResolver: ToolResolver, env: Env): Promise<Finding[]> {
  const check = async ([name, server]: [string, Program["mcp"][string]]) => {
    const unset = secretNames(server).find((variable) => env[variable] === undefined);
    if (unset) return problem(`MCP server "${name}": ${unset} is not set`, `export ${unset}=…`);
    try {
      const agent = typeAsSpecialist(DEFAULT_TYPE.task, program.registry);
      const { tools } = await toolResolver.equip(program, { ...agent, tools: [name] });
      return ok(`MCP server "${name}" has ${counted(tools.size, "tool")}`);
    } catch (error) {
      const keys = "command" in server ? "command, args and env" : "url and headers";
      return problem(messageOf(error), `check the ${keys} of mcp.${name}`);
    }
  };
  return Promise.all(Object.entries(program.mcp).map(check));
}

/** Whether the specs have a writer, and what is wrong with their specialists' tools. */
export async function checkEquipment(
  all: Needs[],
  toolResolver: ToolResolver,
): Promise<{ writer: boolean; faults: Finding[] }> {
  try {
    return {
      writer: (await Promise.all(all.map((needs) => includesWriter(needs, toolResolver)))).includes(true),
      faults: [],
    };
  } catch (error) {
    return { writer: false, faults: [problem(messageOf(error), "fix the `tools` of the specialist that lists it")] };
  }
}

/** Says nothing if git is there. */
export async function checkGit(env: Env, root: string, needed: boolean): Promise<Finding[]> {
  try {
    await findGit(env, root);
    return [];
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return error.diagnostics.map(({ message, fix }) => (needed ? problem(message, fix) : note(message, fix)));
  }
}

export async function checkSandbox(env: Env, needed: boolean): Promise<Finding> {
  const probe = await probeSandbox(env, { thorough: true });
  if (probe.works) return ok("the sandbox works");
  if (needed) return problem(`this spec's commands need the sandbox, but ${probe.reason}`, probe.fix);
  return note(`subagents that write would go without commands: ${probe.reason}`, probe.fix);
}
