import {
  client,
  methods,
  RequestError,
  type RequestPermissionRequest,
  type ToolCallUpdate,
} from "@agentclientprotocol/sdk";
import type { SubagentContext } from "@wavework/sdk";
import { costCounter } from "./cost.ts";

const INVALID_PARAMS = -32602;

/** What an agent has said of one of its tool calls. */
interface Action {
  kind?: string;
  title?: string;
  paths: string[];
  /** The files that it shows changes to. */
  diffs: string[];
}

/** Our side of the protocol: the agent's requests for files and permissions, answered by the workspace's rules. */
export function workspaceClient(context: SubagentContext, agent: { name?: string }) {
  const { workspace, progress } = context;
  const countCost = costCounter(context);
  /** The library hides the message of any other error from the agent. */
  const explain = (error: Error): never => {
    throw new RequestError(INVALID_PARAMS, error.message);
  };

  /** An update, and a request for permission too, need only carry what has changed since the call was announced. */
  const calls = new Map<string, Action>();
  function remember({ toolCallId, kind, title, locations, content }: ToolCallUpdate): Action {
    const known = calls.get(toolCallId);
    const action = {
      kind: kind ?? known?.kind,
      title: title ?? known?.title,
      paths: locations?.map(({ path }) => path) ?? known?.paths ?? [],
      diffs: content?.flatMap((part) => (part.type === "diff" ? [part.path] : [])) ?? known?.diffs ?? [],
    };
    calls.set(toolCallId, action);
    return action;
  }

  /** Nobody is there to ask, so an action is allowed unless it names a path that is off limits. */
  async function decide({ toolCall, options }: RequestPermissionRequest) {
    const { kind, title, paths, diffs } = remember(toolCall);
    const access = ["edit", "delete", "move"].includes(kind ?? "edit") ? "write" : "read";
    const verdicts = await Promise.all([
      ...paths.map((path) => workspace.allows(path, access)),
      ...diffs.map((path) => workspace.allows(path, "write")),
    ]);
    // An "always" answer would outlive the run, in the agent's own settings.
    const grant = verdicts.every(Boolean) ? options.find((option) => option.kind === "allow_once") : undefined;
    progress(`${grant ? "allowed" : "denied"}: ${title ?? kind ?? "an action"}`);
    return grant ?? options.find((option) => option.kind === "reject_once");
  }

  return client({ name: "wavework" })
    .onNotification(methods.client.session.update, ({ params: { sessionId, update } }) => {
      if (update.sessionUpdate === "tool_call" || update.sessionUpdate === "tool_call_update") remember(update);
      if (update.sessionUpdate === "usage_update" && update.cost) countCost(sessionId, update.cost);
    })
    .onRequest(methods.client.session.requestPermission, async ({ params }) => {
      const option = await decide(params);
      return { outcome: option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" } };
    })
    .onRequest(methods.client.fs.readTextFile, async ({ params: { path, line, limit } }) => {
      if (!(await workspace.exists(path).catch(explain))) {
        // Gemini CLI reads a file before it creates one, and takes any error for a reason not to.
        if (agent.name === "gemini-cli") return { content: "" };
        throw RequestError.resourceNotFound(path);
      }
      const lines = (await workspace.read(path).catch(explain)).split(/(?<=\n)/);
      const start = Math.max((line ?? 1) - 1, 0);
      return { content: lines.slice(start, start + (limit ?? lines.length)).join("") };
    })
    .onRequest(methods.client.fs.writeTextFile, async ({ params: { path, content } }) => {
      await workspace.write(path, content).catch(explain);
      return {};
    });
}
