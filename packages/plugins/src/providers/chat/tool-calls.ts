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
  const inPlace = (call: DraftCall) => index == null || call.index === index;

  let call = id ? calls.findLast((each) => each.id === id && inPlace(each)) : undefined;
  if (!call) {
    call = calls.findLast(inPlace);
    const another = name && call?.name && (id ? call.id : name !== call.name || isJsonObject(call.arguments));
    if (another) call = undefined;
    else if (!name && !id && !text) call ??= calls.at(-1);
  }
  if (!call) {
    call = { id: "", name: "", arguments: "", index };
    calls.push(call);
  }
  call.id ||= id ?? "";
  call.name ||= name ?? "";
  call.arguments += text;
  call.extra_content ??= delta.extra_content;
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
