import type { Tool } from "@wavework/sdk";
import type { Program } from "../graph/program.ts";
import type { Specialist } from "../graph/task.ts";
import { toolUses } from "../graph/traits.ts";
import type { McpServers } from "../registry/mcp.ts";
import type { Env } from "../spec/secrets.ts";
import type { Equipment } from "../task/run.ts";

export interface ToolResolver {
  /** Starts the MCP servers that the specialist needs. Throws if one won't start, or lends a reader a tool that writes. */
  equip(program: Program, specialist: Specialist): Promise<Equipment>;
  /** From now on, specialists go without the tools that run commands. */
  withholdCommands(): void;
  close(): Promise<unknown>;
}

export const serversOf = ({ mcp, registry }: Program, { tools }: Specialist): string[] =>
  tools.flatMap((entry) =>
    registry.tools.has(entry) ? [] : entry === "*" ? Object.keys(mcp) : [entry.replace(/\/.*/, "")],
  );

export function createToolResolver(host: { cwd: string; env: Env }): ToolResolver {
  const equipped = new Map<Specialist, Promise<Equipment>>();
  // Nested specs that inherit a server share it.
  const servers = new Map<string, Promise<McpServers>>();
  let withholdsCommands = false;

  async function mcpTools({ mcp }: Program, entry: string): Promise<Map<string, Tool>> {
    const key = JSON.stringify(mcp);
    const group =
      servers.get(key) ?? import("../registry/mcp.ts").then(({ createMcpServers }) => createMcpServers(mcp, host));
    servers.set(key, group);
    return (await group).toolsFor(entry);
  }

  async function assemble(program: Program, specialist: Specialist): Promise<Equipment> {
    const type = program.registry.subagents.get(specialist.type);
    const tools = new Map<string, Tool>();
    for (const entry of specialist.tools) {
      if (withholdsCommands && toolUses(program.registry, entry, "commands")) continue;
      if (entry === "*" && !Object.keys(program.mcp).length) continue;
      const own = program.registry.tools.get(entry);
      for (const [name, tool] of own ? new Map([[entry, own]]) : await mcpTools(program, entry)) {
        if (!type?.readOnly || tool.readOnly) tools.set(name, tool);
        else if (entry.includes("/"))
          throw new Error(`"${specialist.name}" cannot write, and ${entry} is not marked read-only by its server`);
      }
    }
    return { tools, writer: Boolean(type?.writes) || [...tools.values()].some(({ readOnly }) => !readOnly) };
  }

  return {
    equip(program, specialist) {
      const equipment = equipped.get(specialist) ?? assemble(program, specialist);
      equipped.set(specialist, equipment);
      return equipment;
    },
    withholdCommands() {
      withholdsCommands = true;
      equipped.clear();
    },
    close: () => Promise.allSettled([...servers.values()].map(async (group) => (await group).close())),
  };
}
