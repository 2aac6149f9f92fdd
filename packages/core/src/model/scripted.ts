import { type Caller, type ModelReply, stringifyJson } from "@wavework/sdk";
import { Failure } from "../control/control.ts";
import { nearest } from "../diagnostics/nearest.ts";
import { labelOf } from "../journal/attempts.ts";
import { digest } from "../journal/digest.ts";
import type { RunState } from "../journal/state.ts";
import type { Replies, ScriptedReply } from "../spec/replies.ts";

export type Script = (caller: Caller, state: RunState) => { reply: ModelReply; list: string; entry: string };

/** Where in a replies file a caller's replies belong: a top-level key, or `tasks.ID`. */
export function listOf(caller: Caller, state: RunState): string {
  if (caller.role) return caller.role;
  const { by, id = "" } = state.tasks.get(caller.task) ?? {};
  return by === "review" && id.startsWith("review-") ? "review" : `tasks.${labelOf(caller)}`;
}

/** Hands out each list's replies in order. Each run, and each row of a batch, has its own place in them. */
export function createScript({ tasks, ...roles }: Replies): Script {
  const lists = new Map<string, ScriptedReply[]>(Object.entries(roles));
  for (const [id, replies] of Object.entries(tasks)) lists.set(`tasks.${id}`, replies);
  const places = new WeakMap<RunState, Map<string, number>>();

  return (caller, state) => {
    const own = listOf(caller, state);
    const isReviewer = caller.task !== undefined && state.tasks.get(caller.task)?.specialist === "reviewer";
    const list =
      [own, own.replace(/\[\d+\]/g, ""), isReviewer ? "review" : own].find((name) => lists.get(name)?.length) ?? own;
    const replies = lists.get(list) ?? [];
    const place = places.get(state) ?? new Map<string, number>();
    const index = place.get(list) ?? placeAfter(state.scripted.get(list) ?? [], replies);
    const next = replies[index];
    if (next === undefined) {
      const meant = lists.has(list)
        ? undefined
        : nearest(
            list,
            [...lists.keys()].filter((name) => !state.tasks.has(name.slice("tasks.".length))),
          );
      const hint = meant ? `, though it has ${meant}` : "";
      throw new Failure(`the replies file has no reply left under ${list}${hint}`, { final: true, resumable: true });
    }
    places.set(state, place.set(list, index + 1));
    return { reply: toReply(next, index), list, entry: digest(next) };
  };
}

/** A resumed run goes on after the replies that it used. A list that is new, or was used up, starts again. */
function placeAfter(used: string[], replies: ScriptedReply[]): number {
  const entries = used.length ? replies.map(digest) : [];
  const place = used.reduce((at, entry) => (entries[at] === entry ? at + 1 : Number(entries[0] === entry)), 0);
  return place < replies.length ? place : 0;
}

function toReply(scripted: ScriptedReply, index: number): ModelReply {
  if (typeof scripted === "string") return { text: scripted };
  const { json, text = json === undefined ? "" : stringifyJson(json), tools, stop } = scripted;
  const calls = tools?.map(({ name, input = {} }, position) => ({
    id: `call_${index}_${position}`,
    name,
    arguments: typeof input === "string" ? input : stringifyJson(input),
  }));
  return { text, calls, stop };
}
