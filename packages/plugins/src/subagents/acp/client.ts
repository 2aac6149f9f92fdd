import { client, methods, RequestError, type RequestPermissionRequest } from "@agentclientprotocol/sdk";
import type { SubagentContext, Workspace } from "@wavework/sdk";

const INVALID_PARAMS = -32602;

/** Our side of the protocol: the agent's requests for files and permissions, answered by the workspace's rules. */
export function workspaceClient({ workspace, progress }: SubagentContext) {
  /** The library hides the message of any other error from the agent. */
  const explain = (error: Error): never => {
    throw new RequestError(INVALID_PARAMS, error.message);
  };

  /** Nobody is there to ask, so an action is allowed unless it names a path that is off limits. */
  async function decide({ toolCall, options }: RequestPermissionRequest) {
    const reads = toolCall.kind === "read" || toolCall.kind === "search";
    const verdicts = await Promise.all((toolCall.locations ?? []).map(({ path }) => allows(workspace, path, reads)));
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
      if (!(await workspace.exists(path).catch(explain))) throw RequestError.resourceNotFound(path);
      const lines = (await workspace.read(path).catch(explain)).split(/(?<=\n)/);
      const start = Math.max((line ?? 1) - 1, 0);
      return { content: lines.slice(start, start + (limit ?? lines.length)).join("") };
    })
    .onRequest(methods.client.fs.writeTextFile, async ({ params: { path, content } }) => {
      await workspace.write(path, content).catch(explain);
      return {};
    });
}

/** Tries the workspace's guards on a path, and changes nothing. A file that is missing or binary is no refusal. */
async function allows(workspace: Workspace, path: string, reads: boolean): Promise<boolean> {
  const backOut = () => {
    throw new Error("only asking");
  };
  return (reads ? workspace.read(path) : workspace.update(path, backOut)).then(
    () => true,
    (error) => !/off limits|cannot be (changed|written)|outside the workspace/.test(error.message),
  );
}
