import { createHash } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import { type CallToolResult, Client, SdkHttpError, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import type { Json, Tool } from "@wavework/sdk";
import { messageOf } from "../diagnostics/diagnostic.ts";
import { type Env, resolveSecrets } from "../spec/secrets.ts";
import type { McpServerSpec } from "../spec/spec.ts";
import { programTransport } from "./mcp-stdio.ts";

export interface McpHost {
  cwd: string;
  env: Env;
}

export interface McpTool {
  /** The server's name for it. */
  name: string;
  /** The model's name for it. */
  alias: string;
  tool: Tool;
}

/** Long enough for npx to fetch a server. */
const START_MS = 60_000;
/** How long a call may go with no answer and no progress. */
const SILENCE_MS = 300_000;
/** How long the end of a run waits for a server to drop its session. */
const FAREWELL_MS = 1000;

/** Starts connecting. `close` works at any moment, before the server has answered too. */
export function connect(server: string, spec: McpServerSpec, { cwd, env }: McpHost) {
  const client = new Client({ name: "wavework", version: WAVEWORK_VERSION });
  const transport =
    "command" in spec
      ? programTransport(spec.command, spec.args ?? [], { cwd, inherit: env, env: resolveSecrets(spec.env, env) })
      : new StreamableHTTPClientTransport(urlOf(server, resolveSecrets(spec.url, env)), {
          requestInit: { headers: resolveSecrets(spec.headers, env) },
        });

  function failure(what: string, error: unknown): Error {
    const ending = "ending" in transport ? transport.ending() : undefined;
    return new Error(`MCP server "${server}" ${what}: ${ending ?? explain(error)}`);
  }

  async function call(name: string, input: Record<string, Json>, signal: AbortSignal): Promise<string> {
    const options = { signal, timeout: SILENCE_MS, resetTimeoutOnProgress: true, onprogress() {} };
    const result = await client.callTool({ name, arguments: input }, options).catch((error) => {
      signal.throwIfAborted();
      throw failure(`failed to run ${name}`, error);
    });
    if (result.isError) throw new Error(textOf(result));
    return textOf(result);
  }

  async function list(): Promise<McpTool[]> {
    try {
      await client.connect(transport, { timeout: START_MS });
      const { tools } = client.getServerCapabilities()?.tools ? await client.listTools() : { tools: [] };
      // Such a tool may be called only through the protocol's tasks, which this client does not offer.
      const callable = tools.filter(({ execution }) => execution?.taskSupport !== "required");
      return callable.map(({ name, description = name, inputSchema, annotations }) => ({
        name,
        alias: aliasOf(server, name),
        tool: {
          description,
          input: inputSchema,
          readOnly: annotations?.readOnlyHint === true,
          run: (input, { signal }) => call(name, input, signal),
        },
      }));
    } catch (error) {
      const reason = failure("did not start", error);
      await close();
      throw reason;
    }
  }

  async function close(): Promise<void> {
    if (transport instanceof StreamableHTTPClientTransport) {
      await Promise.race([transport.terminateSession().catch(() => {}), delay(FAREWELL_MS, undefined, { ref: false })]);
    }
    await transport.close();
  }

  return { tools: list(), close };
}

function explain(error: unknown): string {
  if (error instanceof SdkHttpError) {
    const fix = error.status === 401 || error.status === 403 ? "; check its `headers`" : "";
    return `HTTP ${error.status}${fix} (${error.message.trim().slice(0, 300)})`;
  }
  return messageOf(error) + (error instanceof Error && error.cause instanceof Error ? `: ${error.cause.message}` : "");
}

/** The message leaves the URL out, as it may hold a key. */
function urlOf(server: string, url: string): URL {
  if (!URL.canParse(url)) throw new Error(`MCP server "${server}" has a \`url\` that is not a URL`);
  return new URL(url);
}

/** `SERVER__TOOL`. Where that is illegal at OpenAI, or another pair could spell it too, a digest tells it apart. */
export function aliasOf(server: string, tool: string): string {
  const joined = `${server}__${tool}`;
  if (/^[\w-]{1,64}$/.test(joined) && joined.indexOf("__") === server.length) return joined;
  const digest = createHash("sha256").update(`${server}/${tool}`).digest("hex").slice(0, 8);
  return `${joined.replace(/[^\w-]/g, "_").slice(0, 55)}_${digest}`;
}

function textOf({ content, structuredContent }: CallToolResult): string {
  if (!content.length && structuredContent !== undefined) return JSON.stringify(structuredContent);
  const parts = content.map((part) => {
    if (part.type === "text") return part.text;
    if (part.type === "resource_link") return `[resource ${part.uri}]`;
    if (part.type !== "resource") return `[${part.mimeType} left out: only text is passed on]`;
    return "text" in part.resource ? part.resource.text : `[${part.resource.uri} left out: only text is passed on]`;
  });
  return parts.join("\n");
}
