// A server that doesn't know its model's template leaves the model's tool calls in the answer, where nothing runs them.

import { jsonOrNothing } from "../spec/data-text.ts";
import { isMap } from "../spec/values.ts";

/** How the templates of open models start a call. The tool's name comes soon after. */
const CALL_START = new RegExp(
  [
    /<(?:\w+:)?(?:tool_calls?|tool_use|tool_code|tools|toolcall|function_?calls?)>/,
    /<function[= >]|<invoke name=/,
    /\[TOOL_(?:CALLS|REQUEST)\]/,
    /<[|｜](?:python_tag|python_start|action_start|START_ACTION|tool[_▁]call[\w▁]*)[|｜]?>/,
    /\bto=functions\.|\bfunctools\[/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gi",
);
const NAME_WITHIN_CHARS = 300;
const FENCED = /^ *```[\w-]*\n([\s\S]*?)\n *```/gm;
const INLINE_CODE = /`[^`\n]*`/g;

/** The tool that a final answer tries to call, if it does. A call that is quoted as code within prose is no call. */
export function toolCalledIn(answer: string, tools: string[]): string | undefined {
  const text = answer.trim().replace(/^```tool_(code|call)\n([\s\S]*?)\n```/gm, "<tool_code>$2</tool_code>");
  const [first] = text.matchAll(FENCED);
  const whole = first?.[0] === text ? (first[1] ?? "").trim() : text;
  const unquoted = whole.replace(FENCED, "").replace(INLINE_CODE, "");
  for (const { index } of unquoted.matchAll(CALL_START)) {
    const start = unquoted.slice(index, index + NAME_WITHIN_CHARS);
    // After such a mark, a name that is not quite a tool's is still a call.
    const named =
      start.split(/[^\w-]+/).find((word) => tools.includes(word)) ?? /"name": *"([\w.-]+)"/.exec(start)?.[1];
    if (named) return named;
  }

  // With no mark at all, a call is the whole answer, a line of it, or the block that ends it.
  const lastBlock = text.endsWith("```") ? [...text.matchAll(FENCED)].at(-1)?.[1] : undefined;
  const asInReAct = /^Action: *([\w-]+)\s+Action Input:/m.exec(unquoted)?.[1];
  const names = [whole, lastBlock ?? "", ...unquoted.split("\n")].map(nameOfBareCall);
  return [asInReAct, ...names].find((name) => name !== undefined && tools.includes(name));
}

function nameOfBareCall(text: string): string | undefined {
  const asCode = /^\[?(\w+)\((\w+=|\{)[\s\S]*\)\]?$/.exec(text)?.[1];
  const asXml = /^<(\w+)>\s*<\w+>[\s\S]*<\/\1>$/.exec(text)?.[1];
  if (asCode || asXml) return asCode ?? asXml;
  const value = /^[[{]/.test(text) ? jsonOrNothing(text) : undefined;
  const list = isMap(value) && value.tool_calls ? value.tool_calls : value;
  const entry = Array.isArray(list) ? list[0] : list;
  const call = isMap(entry) && isMap(entry.function) ? entry.function : entry;
  if (!isMap(call) || !["arguments", "parameters", "args", "input"].some((key) => key in call)) return undefined;
  const name = call.name ?? call.tool ?? call.tool_name ?? call.function;
  return typeof name === "string" ? name : undefined;
}
