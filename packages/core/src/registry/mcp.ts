import type { Tool } from "@wavework/sdk";
import { suggest } from "../diagnostics/nearest.ts";
import type { McpServerSpec } from "../spec/spec.ts";
import type { McpHost, McpTool } from "./mcp-connection.ts";

export interface McpServers {
  /** The tools of `SERVER`, `SERVER/TOOL` or `*`, by the names that a model calls them. */
  toolsFor(entry: string): Promise<Map<string, Tool>>;
  /** Ends every server that was started, with all its processes. */
  close(): Promise<void>;
}

/** A run's MCP servers. Each starts once, when its tools are first asked for. */
export function createMcpServers(specs: Record<string, McpServerSpec>, host: McpHost): McpServers {
  const started = new Map<string, Promise<{ tools: Promise<McpTool[]>; close(): Promise<void> }>>();
  let closed = false;

  async function toolsOf(server: string): Promise<McpTool[]> {
    const spec = Object.hasOwn(specs, server) ? specs[server] : undefined;
    if (!spec) throw new Error(`there is no MCP server "${server}"${hint(server, Object.keys(specs))}`);
    if (closed) throw new Error(`MCP server "${server}" has been closed`);
    const connection =
      started.get(server) ?? import("./mcp-connection.ts").then(({ connect }) => connect(server, spec, host));
    started.set(server, connection);
    return (await connection).tools;
  }

  async function select(entry: string): Promise<McpTool[]> {
    if (entry === "*") return (await Promise.all(Object.keys(specs).map(toolsOf))).flat();
    const [server = "", name] = entry.split(/\/(.*)/);
    const tools = await toolsOf(server);
    if (name === undefined) return tools;
    const found = tools.find((tool) => tool.name === name);
    if (found) return [found];
    const names = tools.map((tool) => tool.name);
    throw new Error(`MCP server "${server}" has no tool "${name}"${hint(name, names)}`);
  }

  return {
    toolsFor: async (entry) => new Map((await select(entry)).map(({ alias, tool }) => [alias, tool])),
    async close() {
      closed = true;
      await Promise.allSettled([...started.values()].map(async (connection) => (await connection).close()));
    },
  };
}

function hint(name: string, known: string[]): string {
  const fix = suggest(name, known);
  return fix ? `; ${fix}` : "";
}
