import { ReadableStream } from "node:stream/web";
import { type ActiveSession, methods, ndJsonStream, PROTOCOL_VERSION, RequestError } from "@agentclientprotocol/sdk";
import { type Outcome, parseJson, type SubagentContext, stringifyJson, type Task } from "@wavework/sdk";
import { workspaceClient } from "./client.ts";
import { methodIds, wantsLogin, withLogin } from "./login.ts";

interface Launch {
  command: string;
  args: string[];
  env: Record<string, string>;
  auth_method?: string;
}

const EARLY_STOPS: Record<string, string> = {
  refusal: "refused the task",
  max_tokens: "was cut off at its token limit",
  max_turn_requests: "was cut off at its limit of turns",
  cancelled: "cancelled its turn",
};

/** One process, one session and one prompt. However it ends, the agent and its children are gone on return. */
export async function runSession(launch: Launch, context: SubagentContext): Promise<Outcome> {
  const { command, args, env, auth_method: chosen } = launch;
  const { signal } = context;
  const program = await context.startProgram(command, args, { env });
  const stream = ndJsonStream(new WritableStream({ write: program.write }), ReadableStream.from(program.stdout));
  const agent: { name?: string } = {};
  const connection = workspaceClient(context, agent).connect(stream);
  let sessionId: string | undefined;
  // Only the agent can end a command of its own that has left its process group.
  async function abort() {
    if (sessionId) await connection.agent.notify(methods.agent.session.cancel, { sessionId }).catch(() => {});
    connection.close(signal.reason);
  }

  async function takeTurn(): Promise<Outcome> {
    const session = await connection.agent.buildSession(program.cwd).start();
    sessionId = session.sessionId;
    const [{ stopReason }, answer] = await Promise.all([session.prompt(brief(context.task)), follow(session, context)]);
    if (stopReason === "end_turn") return report(answer, context.task);
    return { failed: `the agent ${EARLY_STOPS[stopReason] ?? `stopped: ${stopReason}`}` };
  }

  let loginMethods: string[] = [];
  signal.addEventListener("abort", abort);
  try {
    signal.throwIfAborted();
    const {
      protocolVersion,
      agentInfo,
      authMethods = [],
    } = await connection.agent.request(methods.agent.initialize, {
      protocolVersion: PROTOCOL_VERSION,
      clientInfo: { name: "wavework", version: WAVEWORK_VERSION },
      clientCapabilities: { fs: { readTextFile: true, writeTextFile: true } },
    });
    if (protocolVersion !== PROTOCOL_VERSION) {
      return { failed: `the agent speaks version ${protocolVersion} of the protocol, not ${PROTOCOL_VERSION}` };
    }
    agent.name = agentInfo?.name;
    loginMethods = methodIds(authMethods);
    if (chosen !== undefined && !loginMethods.includes(chosen)) {
      return { failed: `the agent has no auth_method "${chosen}"; it offers ${loginMethods.join(", ") || "none"}` };
    }
    const authenticate = (methodId: string) => connection.agent.request(methods.agent.authenticate, { methodId });
    return await withLogin({ offered: authMethods, chosen, variables: Object.keys(env), authenticate }, takeTurn);
  } catch (error) {
    signal.throwIfAborted();
    if (!(error instanceof RequestError)) return { failed: `the agent ended early: ${await program.stop()}` };
    const detail = error.data ? ` ${JSON.stringify(error.data)}` : "";
    const fix = wantsLogin(error) ? ` (${loginAdvice(loginMethods)})` : "";
    return { failed: `the agent failed: ${error.message}${detail}${fix}` };
  } finally {
    signal.removeEventListener("abort", abort);
    connection.close();
    await program.stop();
  }
}

function loginAdvice(loginMethods: string[]): string {
  const choice = loginMethods.length ? `; \`auth_method\` may be ${loginMethods.join(", ")}` : "";
  return `log in with the agent's own command, or give its key in \`env\`${choice}`;
}

function brief({ instructions, prompt, schema }: Task): string {
  const shape = schema && `End with a message that is only JSON, matching this schema:\n${stringifyJson(schema)}`;
  return [instructions, prompt, shape].filter(Boolean).join("\n\n");
}

/** Reports progress until the turn ends. Returns the last message, as those before it only narrate the work. */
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
    return { output: parseJson(/^```(?:json)?\n(.*)\n```$/ms.exec(answer)?.[1] ?? answer) };
  } catch {
    return { failed: "the agent's answer is not JSON", output: answer };
  }
}
