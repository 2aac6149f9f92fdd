import { type Caller, type Json, type JsonSchema, type Message, type ModelReply, stringifyJson } from "@wavework/sdk";
import { Failure } from "../control/control.ts";
import type { Deadline } from "../control/deadline.ts";
import { labelOf } from "../journal/attempts.ts";
import type { Turn } from "../journal/state.ts";
import { callModel } from "../model/call-model.ts";
import { describeRoute, type Route } from "../model/routes.ts";
import { authorOf, type Call, type Gateway } from "../model/send.ts";
import { jsonOrNothing } from "../spec/data-text.ts";
import { validatorFor } from "../spec/json-schema.ts";
import { bullets, gist, sections } from "../text/quote.ts";
import { type Reading, readJson } from "./answer.ts";
import { toolCalledIn } from "./calls-in-text.ts";
import { dropOldResults, HISTORY_CHARS, lengthOf } from "./history.ts";
import { withoutThinking } from "./thinking.ts";
import { createToolRunner, type ToolSet } from "./tool-calls.ts";

export interface Shape {
  name: string;
  schema: JsonSchema;
  /** What is accepted, where that is looser than what is asked for. Its defaults are filled in. */
  accepts?: JsonSchema;
  /** What else is wrong with an answer that fits the schema. */
  vet?(value: Json): string[];
}

export interface Conversation {
  caller: Caller;
  ask: string;
  /** The journal's conversations for this caller. The turns found there under `ask` are not paid for again. */
  asks: Map<string, Turn[]>;
  route: Route;
  deadline: Deadline;
  instructions: string;
  prompt: string;
  shape?: Shape;
  toolSet?: ToolSet;
  /** The model calls that are left. Conversations may share it. */
  turns: { left: number; limit: number };
  /** Say once what is wrong with an unusable answer. That is done anyway after tool calls, whose work it saves. */
  secondChance?: boolean;
}

const LAST_TURN = "This is your last turn. Call no more tools: report what is done and what is not, or give up.";
const callWasText = (tool: string) =>
  `Your answer held a call of the tool ${tool}, written as text, so it was not run. Make it as a real tool call. If you only meant to quote it, give your answer again with it in a code block.`;
const keptWritingCalls = (tool: string, route: Route) =>
  `the model keeps writing its call of ${tool} as text, so nothing runs it (${describeRoute(route)}). The server must turn a model's calls into tool calls: check its chat template and tool parser (vLLM: --enable-auto-tool-choice and --tool-call-parser; llama.cpp: --jinja), or use a model that is trained for tools`;
const NO_INPUT = { type: "object", properties: {} };

/** The tool loop: gives the model's final answer, or throws a `Failure` or `Halted`. */
export async function converse(gateway: Gateway, conversation: Conversation): Promise<Json> {
  const { ask, asks, toolSet, turns } = conversation;
  const call = openingCall(conversation);
  const { messages } = call;
  let runTools: ReturnType<typeof createToolRunner> | undefined;
  let complaint: string | undefined;
  let wroteCallAsText = false;

  for (let index = 0; ; index++) {
    if (turns.left-- <= 0)
      throw new Failure(`made ${turns.limit} model calls without finishing (limits.turns)`, {
        final: true,
        resumable: true,
      });
    if (turns.left === 0 && runTools) messages.push({ role: "user", text: LAST_TURN });
    const stored = asks.get(ask)?.[index];
    if (index && lengthOf(messages) > HISTORY_CHARS) makeRoom(call, stored ? undefined : gateway);
    const turn = stored ?? (await nextTurn(gateway, conversation, call, index, complaint));
    const { text, calls, stop, opaque } = turn.reply;

    if (calls?.length && !stop) {
      runTools ??= createToolRunner(gateway, toolSet, ask);
      wroteCallAsText = false;
      const results = await runTools(turn);
      messages.push({ role: "assistant", text, calls, opaque, from: authorOf(turn) });
      for (const [at, { id }] of calls.entries()) messages.push({ role: "tool", call: id, text: results[at] ?? "" });
      continue;
    }

    const answer = withoutThinking(text, () => [conversation.instructions, ...textsGiven(messages)]);
    const reading = await readAnswer(answer, stop, conversation.shape);
    const fitsShape = conversation.shape && !reading.problems && jsonOrNothing(answer) !== undefined;
    const toolInText = toolSet && !stop && !fitsShape ? toolCalledIn(answer, [...toolSet.tools.keys()]) : undefined;
    if (toolInText) {
      if (wroteCallAsText) throw new Failure(keptWritingCalls(toolInText, conversation.route), { final: true });
      wroteCallAsText = true;
      messages.push({ role: "assistant", text, opaque, from: authorOf(turn) });
      messages.push({ role: "user", text: callWasText(toolInText) });
      continue;
    }

    if (!reading.problems) return reading.value;
    const mayTryAgain = complaint === undefined && (conversation.secondChance || runTools);
    complaint = `the model's answer is unusable: ${gist(reading.problems.join("; "), 2000)}`;
    if (!mayTryAgain) throw new Failure(complaint, { kind: "unusable" });
    if (stop === "cut_off" && conversation.secondChance) call.roomier = 2;
    if (text.trim() && !stop) messages.push({ role: "assistant", text, opaque, from: authorOf(turn) });
    const problems = bullets(reading.problems.slice(0, 50));
    messages.push({
      role: "user",
      text: `Your answer could not be used:\n${problems}\n\nGive the whole answer again, with that mended.`,
    });
  }
}

const textsGiven = (messages: Message[]): string[] =>
  messages.flatMap(({ role, text }) => (role === "assistant" ? [] : [text]));

function openingCall({ caller, ask, deadline, instructions, prompt, shape, toolSet }: Conversation): Call {
  const wanted =
    shape &&
    `Your final answer is one JSON value that fits this JSON Schema, with no other text:\n${stringifyJson(shape.schema)}`;
  return {
    caller,
    ask,
    deadline,
    instructions: sections(instructions, wanted),
    messages: [{ role: "user", text: prompt }],
    tools: [...(toolSet?.tools ?? [])].map(([name, { description, input = NO_INPUT }]) => ({
      name,
      description,
      input,
    })),
    format: shape && { name: shape.name, schema: shape.schema },
  };
}

async function nextTurn(
  gateway: Gateway,
  conversation: Conversation,
  call: Call,
  index: number,
  complaint?: string,
): Promise<Turn> {
  for (;;) {
    const turn = conversation.asks.get(call.ask)?.[index];
    if (turn) return turn;
    try {
      await callModel(gateway, conversation.route, call);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      if (complaint)
        throw new Failure(`${complaint}; asked again: ${error.message}`, {
          final: error.final,
          resumable: error.resumable && !conversation.secondChance,
          kind: "unusable",
        });
      if (error.kind !== "too_large" || !makeRoom(call, gateway)) throw error;
    }
  }
}

/** Says whether there was anything to drop, and with a gateway tells the user. */
function makeRoom({ messages, caller }: Call, gateway?: Gateway): boolean {
  const dropped = dropOldResults(messages);
  if (dropped && !caller.role) {
    const text = `${labelOf(caller)}: dropped ${dropped} old tool results to fit the model`;
    gateway?.journal.emit({ type: "notice", task: caller.task, text });
  }
  return dropped > 0;
}

async function readAnswer(text: string, stop: ModelReply["stop"], shape?: Shape): Promise<Reading> {
  if (stop === "cut_off") return { problems: ["it was cut off at the output limit, so it must be shorter"] };
  if (stop === "refused") return { problems: [`it refused${text.trim() && `: ${gist(text, 300)}`}`] };
  if (!text.trim()) return { problems: ["it is empty, although the model stopped by itself"] };
  if (!shape) return { value: text };
  const reading = readJson(
    text,
    await validatorFor(shape.accepts ?? shape.schema, { defaults: Boolean(shape.accepts) }),
  );
  const problems = reading.problems ?? shape.vet?.(reading.value);
  return problems?.length ? { problems } : reading;
}
