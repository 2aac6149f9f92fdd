import { type Json, stringifyJson } from "@wavework/sdk";
import { stringify } from "yaml";
import { allAttempts, asksOf, turnsIn } from "../journal/attempts.ts";
import type { RunState, Turn } from "../journal/state.ts";
import { jsonOrNothing } from "../spec/data-text.ts";
import type { ScriptedReply } from "../spec/replies.ts";
import { listOf, TASK_LIST } from "./scripted.ts";

/** Returns the text of a replies file that would replay a run. */
export function recordReplies(state: RunState): string {
  const lists = new Map<string, ScriptedReply[]>();
  const add = (list: string, turns: Turn[]) =>
    lists.set(list, [...(lists.get(list) ?? []), ...withoutPauses(turns).map(toScripted)]);
  for (const [place, attempt] of allAttempts(state)) {
    for (const ask of asksOf(attempt)) add(listOf(place, state), turnsIn(attempt, ask));
  }
  // A role's conversations have keys of the form ROLE:SUBJECT.
  for (const [ask, turns] of state.asks) add(ask.slice(0, ask.indexOf(":")), turns);

  const entries = [...lists];
  const roles = entries.filter(([list]) => !list.startsWith(TASK_LIST));
  const tasks = entries
    .filter(([list]) => list.startsWith(TASK_LIST))
    .map(([list, replies]) => [list.slice(TASK_LIST.length), replies]);
  const file = { tasks: Object.fromEntries(tasks), ...Object.fromEntries(roles) };
  return `# Recorded from a run of ${JSON.stringify(state.name)}.\n${stringify(file, { lineWidth: 0 })}`;
}

/** Arguments stay as text if they are not JSON, or hold a number that would lose digits on its way into YAML. */
function inputOf(text: string): Json {
  const input = jsonOrNothing(text) ?? text;
  return stringifyJson(input) === JSON.stringify(input) ? input : text;
}

/** The reply that follows a paused one has its text already, and here takes its sources too. */
function withoutPauses(turns: Turn[]): Turn["reply"][] {
  const replies: Turn["reply"][] = [];
  for (const { reply } of turns) {
    const earlier = replies.at(-1)?.paused ? replies.pop()?.sources : undefined;
    replies.push(earlier ? { ...reply, sources: [...earlier, ...(reply.sources ?? [])] } : reply);
  }
  return replies.filter(({ paused }) => !paused);
}

function toScripted({ text, calls, sources, stop }: Turn["reply"]): ScriptedReply {
  if (!calls?.length && !sources && !stop) return text;
  const tools = calls?.map(({ name, arguments: input }): { name: string; input: Json } => ({
    name,
    input: inputOf(input),
  }));
  return tools && !text ? { tools, sources, stop } : { text, tools, sources, stop };
}
