import type { Tool } from "@wavework/sdk";
import type { IsWriter } from "../graph/after-writer.ts";
import type { Program } from "../graph/program.ts";
import type { Specialist } from "../graph/task.ts";
import { surelyWrites, toolUses } from "../graph/traits.ts";
import type { McpServers } from "../registry/mcp.ts";
import type { Env } from "../spec/secrets.ts";
import type { Equipment } from "../task/run.ts";

export interface ToolResolver {
  /** Starts the MCP servers that the specialist needs. Throws if one won't start, or lends a reader a tool that writes. */
  equip(program: Program, specialist: Specialist): Promise<Equipment>;
  /** As far as is known from the specialists that have been equipped. */
  isWriter: IsWriter;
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
  const writers = new Set<Specialist>();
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
    const writing = [...tools.values()].filter(({ readOnly }) => !readOnly);
    if (type?.writes || writing.length) writers.add(specialist);
    return {
      tools,
      writer: writers.has(specialist),
      needsWholeCheckout: Boolean(type?.writes) || writing.some(({ writesThroughContext }) => !writesThroughContext),
      withOwnServers: await ownServersFor(program, specialist, tools),
    };
  }

  /** A program whose writing tools a writer uses must work on that writer's checkout, so each attempt starts its own. */
  async function ownServersFor(
    program: Program,
    specialist: Specialist,
    tools: Map<string, Tool>,
  ): Promise<Equipment["withOwnServers"]> {
    const serverByTool = new Map<string, string>();
    for (const server of serversOf(program, specialist).filter((name) => "command" in (program.mcp[name] ?? {}))) {
      const used = [...(await mcpTools(program, server))].filter(([name]) => tools.has(name));
      if (used.some(([, { readOnly }]) => !readOnly)) for (const [name] of used) serverByTool.set(name, server);
    }
    if (!serverByTool.size) return undefined;
    const { createMcpServers } = await import("../registry/mcp.ts");
    return (launch) => {
      const own = createMcpServers(program.mcp, { ...host, launch });
      const onOwnServer =
        (name: string, server: string): Tool["run"] =>
        async (input, context) =>
          ((await own.toolsFor(server)).get(name) as Tool).run(input, context);
      const moved = [...serverByTool].map(([name, server]): [string, Tool] => [
        name,
        { ...(tools.get(name) as Tool), run: onOwnServer(name, server) },
      ]);
      return { tools: new Map([...tools, ...moved]), close: own.close };
    };
  }

  return {
    equip(program, specialist) {
      const equipment = equipped.get(specialist) ?? assemble(program, specialist);
      equipped.set(specialist, equipment);
      return equipment;
    },
    isWriter: (program, specialist) => writers.has(specialist) || surelyWrites(program.registry, specialist),
    withholdCommands() {
      withholdsCommands = true;
      equipped.clear();
    },
    close: () => Promise.allSettled([...servers.values()].map(async (group) => (await group).close())),
  };
}
