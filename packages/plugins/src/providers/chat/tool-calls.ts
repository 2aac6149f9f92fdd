import { type Json, stringifyJson, type ToolCall } from "@wavework/sdk";

/** A piece of a tool call, as any server may send it. */
export interface CallDelta {
  index?: number | null;
  id?: string | null;
  function?: { name?: string | null; arguments?: Json };
  /** Gemini's thought signature. */
  extra_content?: Json;
}

export interface DraftCall extends ToolCall {
  index?: number | null;
  extra_content?: Json;
}

/** Adds a piece to its call. Parallel calls may share an index, have none, or have no id. */
export function addCallDelta(calls: DraftCall[], delta: CallDelta): void {
  const { index, id } = delta;
  const name = delta.function?.name;
  const given = delta.function?.arguments ?? "";
  const text = typeof given === "string" ? given : stringifyJson(given);
  let call = continuedCall(calls, delta, text);
  if (!call) {
    call = { id: "", name: "", arguments: "", index };
    calls.push(call);
  }
  call.id ||= id ?? "";
  call.name ||= name ?? "";
  call.arguments += text;
  call.extra_content ??= delta.extra_content;
}

/** The call that a piece continues, or nothing if the piece starts a new one. */
function continuedCall(calls: DraftCall[], delta: CallDelta, text: string): DraftCall | undefined {
  const { index, id } = delta;
  const name = delta.function?.name;
  const atIndex = calls.filter((call) => index == null || call.index === index);
  const sameId = id && atIndex.findLast((call) => call.id === id);
  if (sameId) return sameId;
  const last = atIndex.at(-1);
  const isEmpty = !name && !id && !text;
  if (!last) return isEmpty ? calls.at(-1) : undefined;
  if (!name || !last.name) return last;
  // Some servers repeat the name in every piece, so a name alone doesn't start a call.
  const startsAnother = id ? last.id !== "" : name !== last.name || isJsonObject(last.arguments);
  return startsAnother ? undefined : last;
}

/** The finished calls, each with an id of its own. `turn` sets made-up ids apart from earlier messages'. */
export function finishCalls(calls: DraftCall[], turn: number): ToolCall[] {
  const seen = new Set([""]);
  return calls.map((call, position) => {
    const id = seen.has(call.id) ? `call_${turn}_${position}` : String(call.id);
    seen.add(id);
    return { id, name: String(call.name), arguments: call.arguments };
  });
}

export function isJsonObject(text: string): boolean {
  try {
    return JSON.parse(text)?.constructor === Object;
  } catch {
    return false;
  }
}
