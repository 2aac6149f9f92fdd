import type { Caller, Json, Part, WebSource } from "@wavework/sdk";
import { Failure } from "../control/control.ts";
import type { Deadline } from "../control/deadline.ts";
import { labelOf } from "../journal/attempts.ts";
import type { Turn } from "../journal/state.ts";
import { callModel } from "../model/call-model.ts";
import { type AuthoredReply, authorOf, type Gateway, type ModelCall, type Route } from "../model/gateway.ts";
import { describeRoute } from "../model/routes.ts";
import type { SharedText } from "../model/shared-text.ts";
import { gist } from "../text/quote.ts";
import { withSources } from "../text/sources.ts";
import { readFinalReply, type Shape } from "./final-reply.ts";
import { firstCall } from "./first-call.ts";
import { dropOldResults, isTooLong } from "./history.ts";
import { answerWasUnusable, callWasText, LAST_TURN } from "./prompts.ts";
import { createToolRunner, type ToolRunner, type ToolSet } from "./tool-calls.ts";

/** An earlier attempt's part of a conversation, and what the model was told of its answer. */
export interface EarlierPart {
  turns: Turn[];
  feedback: string;
}

export interface Conversation {
  caller: Caller;
  /** The conversation's key in the journal. */
  ask: string;
  /** The turns that the journal already has for it. They are replayed, not paid for again. */
  recorded: Turn[];
  route: Route;
  deadline: Deadline;
  instructions: string;
  prompt: string;
  /** The attachments that stand before the prompt, and after it. */
  attached?: { before: Part[]; after: Part[] };
  /** Which starts of those two other requests share. It is asked only if the route may cache them. */
  sharedText?(): SharedText;
  /** Whether an answer with no shape must still stay as it is, with no sources below it. */
  isData?(): boolean;
  earlier?: EarlierPart[];
  shape?: Shape;
  toolSet?: ToolSet;
  /** When it began, if the model is to be told the date. */
  startedAt?: number;
  /** How many model calls are left. Several conversations may share one allowance. */
  turns: { left: number; limit: number };
  /** Ask once more after an unusable answer. A model that has called tools always gets that, to save its work. */
  secondChance?: boolean;
}

/** A conversation under way. */
interface Loop {
  gateway: Gateway;
  conversation: Conversation;
  /** The next call to the model. Its messages grow with each turn. */
  call: ModelCall;
  /** Those of the replies so far. */
  sources: WebSource[];
  /** Present once the model has called a tool. */
  runTools?: ToolRunner;
  /** What was wrong with the model's first answer, once it has been asked again. */
  complaint?: string;
  /** The model has written a tool call as text, and has made no real one since. */
  wroteCallAsText?: boolean;
}

/** The tool loop. Returns the model's final answer, or throws `Failure` or `Halted`. */
export async function converse(gateway: Gateway, conversation: Conversation): Promise<Json> {
  const call = firstCall(conversation);
  const sources: WebSource[] = [];
  for (const part of conversation.earlier ?? []) await replay({ gateway, conversation, call, sources }, part);

  const loop: Loop = { gateway, conversation, call, sources };
  for (let index = 0; ; index++) {
    const recorded = conversation.recorded[index];
    countTurn(conversation);
    beginTurn(loop, { isLast: conversation.turns.left === 0, quietly: recorded !== undefined });
    const answer = await actOn(loop, recorded ?? (await askModel(loop)), recorded?.results);
    if (!answer) continue;
    const listsSources = sources.length && !conversation.shape && !conversation.isData?.();
    return listsSources ? withSources(String(answer.value), sources) : answer.value;
  }
}

/** Adds an earlier part's messages, just as they were sent then. Nothing is called or run. */
async function replay(loop: Loop, { turns, feedback }: EarlierPart): Promise<void> {
  for (const [index, turn] of turns.entries()) {
    beginTurn(loop, { isLast: index === loop.conversation.turns.limit - 1, quietly: true });
    if (index < turns.length - 1) await actOn(loop, turn, turn.results);
    else {
      loop.sources.push(...(turn.reply.sources ?? []));
      loop.call.messages.push(asMessage(turn), { role: "user", text: feedback });
    }
  }
}

/** Returns the final answer if this reply has it, and otherwise adds the messages for the next turn. */
async function actOn(
  loop: Loop,
  turn: AuthoredReply,
  recorded?: Turn["results"],
): Promise<{ value: Json } | undefined> {
  loop.sources.push(...(turn.reply.sources ?? []));
  if (turn.reply.calls?.length && !turn.reply.stop) return void (await answerToolCalls(loop, turn, recorded));
  if (turn.reply.paused) return void loop.call.messages.push(asMessage(turn));
  const final = await readFinalReply(turn.reply, expectedBy(loop));
  if (final.is === "answer") return final;
  if (final.is === "call_as_text") askForRealCall(loop, turn, final.tool);
  else askForUsableAnswer(loop, turn, final.problems);
  return undefined;
}

const expectedBy = ({ conversation, call }: Loop) => ({
  shape: conversation.shape,
  tools: call.tools.map(({ name }) => name),
  textsSent: () => [
    conversation.instructions,
    ...call.messages.filter(({ role }) => role !== "assistant").map(({ text }) => text),
  ],
});

function countTurn({ turns }: Conversation): void {
  if (turns.left-- > 0) return;
  const reason = `made ${turns.limit} model calls without finishing (limits.turns)`;
  throw new Failure(reason, { final: true, resumable: true, kind: "too_hard" });
}

/** Warns a model that is using tools of its last turn, and keeps the history within bounds. */
function beginTurn(loop: Loop, { isLast, quietly }: { isLast: boolean; quietly: boolean }): void {
  if (isLast && loop.runTools) loop.call.messages.push({ role: "user", text: LAST_TURN });
  if (isTooLong(loop.call.messages)) shortenHistory(loop, { quietly });
}

/** Returns the model's next reply. A history that the model finds too large is shortened for as long as it can be. */
async function askModel(loop: Loop): Promise<AuthoredReply> {
  const { gateway, conversation, call, complaint } = loop;
  try {
    return await callModel(gateway, conversation.route, call);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    if (complaint) {
      const resumable = error.resumable && !conversation.secondChance;
      const reason = `${complaint}; asked again: ${error.message}`;
      throw new Failure(reason, { final: error.final, resumable, kind: "unusable" });
    }
    if (error.kind === "too_large" && shortenHistory(loop)) return askModel(loop);
    throw error;
  }
}

/** Drops old tool results, and returns whether there were any. A replay does it `quietly`: the user has been told. */
function shortenHistory({ gateway, call: { messages, caller } }: Loop, { quietly = false } = {}): boolean {
  const dropped = dropOldResults(messages);
  if (dropped && !quietly && !caller.role) {
    const text = `${labelOf(caller)}: dropped ${dropped} old tool results to fit the model`;
    gateway.journal.emit({ type: "notice", task: caller.task, text });
  }
  return dropped > 0;
}

async function answerToolCalls(loop: Loop, turn: AuthoredReply, recorded: Turn["results"] = []): Promise<void> {
  const { gateway, conversation, call } = loop;
  const { text, calls = [], opaque } = turn.reply;
  loop.runTools ??= createToolRunner(gateway, conversation.toolSet, conversation.ask);
  loop.wroteCallAsText = false;
  const results = await loop.runTools(calls, recorded);
  call.messages.push({ role: "assistant", text, calls, opaque, author: authorOf(turn) }, ...results);
}

function askForRealCall(loop: Loop, turn: AuthoredReply, tool: string): void {
  if (loop.wroteCallAsText)
    throw new Failure(keptWritingCalls(tool, loop.conversation.route), { final: true, kind: "too_hard" });
  loop.wroteCallAsText = true;
  loop.call.messages.push(asMessage(turn), { role: "user", text: callWasText(tool) });
}

function askForUsableAnswer(loop: Loop, turn: AuthoredReply, problems: string[]): void {
  const { secondChance } = loop.conversation;
  const { text, stop } = turn.reply;
  const mayAskAgain = loop.complaint === undefined && (secondChance || loop.runTools);
  loop.complaint = `the model's answer is unusable: ${gist(problems.join("; "), 2000)}`;
  if (!mayAskAgain) throw new Failure(loop.complaint, { kind: "unusable" });

  if (stop === "cut_off" && secondChance) loop.call.outputLimitFactor = 2;
  if (text.trim() && !stop) loop.call.messages.push(asMessage(turn));
  loop.call.messages.push({ role: "user", text: answerWasUnusable(problems) });
}

function asMessage(turn: AuthoredReply): ModelCall["messages"][number] {
  return { role: "assistant", text: turn.reply.text, opaque: turn.reply.opaque, author: authorOf(turn) };
}

const keptWritingCalls = (tool: string, route: Route) =>
  `the model keeps writing its call of ${tool} as text, so nothing runs it (${describeRoute(route)}). The server must turn a model's calls into tool calls: check its chat template and tool parser (vLLM: --enable-auto-tool-choice and --tool-call-parser; llama.cpp: --jinja), or use a model that is trained for tools`;
