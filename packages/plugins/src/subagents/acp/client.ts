import { client, methods, RequestError, type RequestPermissionRequest } from "@agentclientprotocol/sdk";
import type { SubagentContext } from "@wavework/sdk";

const INVALID_PARAMS = -32602;

/** Our side of the protocol: the agent's requests for files and permissions, answered by the workspace's rules. */
export function workspaceClient({ workspace, progress }: SubagentContext, agent: { name?: string }) {
  /** The library hides the message of any other error from the agent. */
  const explain = (error: Error): never => {
    throw new RequestError(INVALID_PARAMS, error.message);
  };

  /** Nobody is there to ask, so an action is allowed unless it names a path that is off limits. */
  async function decide({ toolCall, options }: RequestPermissionRequest) {
    const access = ["edit", "delete", "move"].includes(toolCall.kind ?? "edit") ? "write" : "read";
    const verdicts = await Promise.all((toolCall.locations ?? []).map(({ path }) => workspace.allows(path, access)));
    const allowed = verdicts.every(Boolean);
    progress(`${allowed ? "allowed" : "denied"}: ${toolCall.title ?? toolCall.kind ?? "an action"}`);
    // An "always" answer would outlive the run, in the agent's own settings.
    return options.find(({ kind }) => kind === (allowed ? "allow_once" : "reject_once"));
  }

  return client({ name: "wavework" })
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
