import { ReadableStream } from "node:stream/web";
import { type ActiveSession, methods, ndJsonStream, PROTOCOL_VERSION, RequestError } from "@agentclientprotocol/sdk";
import { type Outcome, type SubagentContext, startProgram, type Task } from "@wavework/sdk";
import { workspaceClient } from "./client.ts";

interface Launch {
  command: string;
  args: string[];
  env: Record<string, string>;
}

const EARLY_STOPS: Record<string, string> = {
  refusal: "refused the task",
  max_tokens: "was cut off at its token limit",
  max_turn_requests: "was cut off at its limit of turns",
  cancelled: "cancelled its turn",
};
const AUTH_REQUIRED = -32000;

/** One process, one session and one prompt. However it ends, the agent and its children are gone on return. */
export async function runSession({ command, args, env }: Launch, context: SubagentContext): Promise<Outcome> {
  const { workspace, signal } = context;
  const program = await startProgram(command, args, { cwd: workspace.root, env });
  const stream = ndJsonStream(new WritableStream({ write: program.write }), ReadableStream.from(program.stdout));
  const agent: { name?: string } = {};
  const connection = workspaceClient(context, agent).connect(stream);
  let sessionId: string | undefined;
  // Only the agent can end a command of its own that has left its process group.
  async function abort() {
    if (sessionId) await connection.agent.notify(methods.agent.session.cancel, { sessionId }).catch(() => {});
    connection.close(signal.reason);
  }
  signal.addEventListener("abort", abort);
  try {
    signal.throwIfAborted();
    const { protocolVersion, agentInfo } = await connection.agent.request(methods.agent.initialize, {
      protocolVersion: PROTOCOL_VERSION,
      clientInfo: { name: "wavework", version: WAVEWORK_VERSION },
      clientCapabilities: { fs: { readTextFile: true, writeTextFile: true } },
    });
    if (protocolVersion !== PROTOCOL_VERSION) {
      return { failed: `the agent speaks version ${protocolVersion} of the protocol, not ${PROTOCOL_VERSION}` };
    }
    agent.name = agentInfo?.name;
    const session = await connection.agent.buildSession(workspace.root).start();
    sessionId = session.sessionId;
    const [{ stopReason }, answer] = await Promise.all([session.prompt(brief(context.task)), follow(session, context)]);
    if (stopReason !== "end_turn")
      return { failed: `the agent ${EARLY_STOPS[stopReason] ?? `stopped: ${stopReason}`}` };
    return report(answer, context.task);
  } catch (error) {
    signal.throwIfAborted();
    if (!(error instanceof RequestError)) return { failed: `the agent ended early: ${await program.stop()}` };
    const detail = error.data ? ` ${JSON.stringify(error.data)}` : "";
    const fix = error.code === AUTH_REQUIRED ? " (log in with the agent's own command, or give its key in `env`)" : "";
    return { failed: `the agent failed: ${error.message}${detail}${fix}` };
  } finally {
    signal.removeEventListener("abort", abort);
    connection.close();
    await program.stop();
  }
}

function brief({ instructions, prompt, schema }: Task): string {
  const shape = schema && `End with a message that is only JSON, matching this schema:\n${JSON.stringify(schema)}`;
  return [instructions, prompt, shape].filter(Boolean).join("\n\n");
}

/** Reports progress until the turn ends. Gives the last message, as those before it only narrate the work. */
async function follow(session: ActiveSession, { progress }: SubagentContext): Promise<string> {
  const messages = [""];
  let messageId: string | undefined;
  for (let next = await session.nextUpdate(); next.kind !== "stop"; next = await session.nextUpdate()) {
    const { update } = next;
    if (update.sessionUpdate === "agent_message_chunk" && update.content.type === "text") {
      if (update.messageId && update.messageId !== messageId) messages.push("");
      messageId = update.messageId ?? messageId;
      messages[messages.length - 1] += update.content.text;
    } else if (update.sessionUpdate === "tool_call") {
      progress(update.title);
      messages.push("");
    } else if (update.sessionUpdate === "tool_call_update" && update.status) {
      messages.push("");
    }
  }
  return messages.findLast((text) => text.trim())?.trim() ?? "";
}

function report(answer: string, { schema }: Task): Outcome {
  if (!answer) return { failed: "the agent gave an empty answer" };
  if (!schema) return { output: answer };
  try {
    return { output: JSON.parse(/^```(?:json)?\n(.*)\n```$/ms.exec(answer)?.[1] ?? answer) };
  } catch {
    return { failed: "the agent's answer is not JSON", output: answer };
  }
}
