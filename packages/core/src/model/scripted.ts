// A replies file has a list of replies for each task and role. This hands them out.

import { type Caller, type ModelReply, stringifyJson } from "@wavework/sdk";
import { Failure } from "../control/control.ts";
import { nearest } from "../diagnostics/nearest.ts";
import { labelOf } from "../journal/attempts.ts";
import { digest } from "../journal/digest.ts";
import type { RunState } from "../journal/state.ts";
import type { Replies, ScriptedReply } from "../spec/replies.ts";

/** Returns a caller's next reply, with its list's name and its own hash. Throws a `Failure` if none is left. */
export type Script = (caller: Caller, state: RunState) => { reply: ModelReply; list: string; entry: string };

type Lists = Map<string, ScriptedReply[]>;

/** Starts the name of a task's list. */
export const TASK_LIST = "tasks.";
const REVIEW_LIST = "review";

/** The name of a caller's own list: a top-level key of the file, or `tasks.ID`. */
export function listOf(caller: Caller, state: RunState): string {
  if (caller.role) return caller.role;
  const isAddedReview = state.tasks.get(caller.task)?.by === "review" && caller.task.startsWith("review-");
  return isAddedReview ? REVIEW_LIST : TASK_LIST + labelOf(caller);
}

/** Hands out each list's replies in order. Each run, and each row of a batch, has its own position in them. */
export function createScript({ tasks = {}, ...roles }: Replies): Script {
  const lists: Lists = new Map(Object.entries(roles));
  for (const [id, replies] of Object.entries(tasks)) lists.set(TASK_LIST + id, replies);
  const positionsByRun = new WeakMap<RunState, Map<string, number>>();

  return (caller, state) => {
    const list = chooseList(lists, caller, state);
    const replies = lists.get(list) ?? [];
    const positions = positionsByRun.get(state) ?? new Map<string, number>();
    const index = positions.get(list) ?? firstPosition(replies, state.scripted.get(list));
    const next = replies[index];
    if (next === undefined) throw noReplyLeft(lists, list, state);
    positionsByRun.set(state, positions.set(list, index + 1));
    return { reply: toReply(next, index), list, entry: digest(next) };
  };
}

/** An item with no list of its own uses its task's. A task that reviews work may use the `review` list. */
function chooseList(lists: Lists, caller: Caller, state: RunState): string {
  const own = listOf(caller, state);
  const choices = [own, own.replace(/\[\d+\]/g, "")];
  if (!caller.role && state.tasks.get(caller.task)?.reviews) choices.push(REVIEW_LIST);
  return choices.find((name) => lists.get(name)?.length) ?? own;
}

function noReplyLeft(lists: Lists, list: string, state: RunState): Failure {
  const ofNoTask = [...lists.keys()].filter((name) => !state.tasks.has(name.slice(TASK_LIST.length)));
  const misspelled = lists.has(list) ? undefined : nearest(list, ofNoTask);
  const hint = misspelled ? `, though it has ${misspelled}` : "";
  return new Failure(`the replies file has no reply left under ${list}${hint}`, { final: true, resumable: true });
}

/** A resumed run continues after the replies whose hashes are in `used`. A list that is new or used up starts again. */
function firstPosition(replies: ScriptedReply[], used?: string[]): number {
  if (!used) return 0;
  const hashes = replies.map(digest);
  let position = 0;
  for (const hash of used) {
    if (hash === hashes[position]) position++;
    else position = hash === hashes[0] ? 1 : 0;
  }
  return position < replies.length ? position : 0;
}

function toReply(scripted: ScriptedReply, index: number): ModelReply {
  if (typeof scripted === "string") return { text: scripted };
  const { json, text = json === undefined ? "" : stringifyJson(json), tools, sources, stop } = scripted;
  const calls = tools?.map(({ name, input = {} }, position) => ({
    id: `call_${index}_${position}`,
    name,
    arguments: typeof input === "string" ? input : stringifyJson(input),
  }));
  return { text, calls, sources, stop };
}
