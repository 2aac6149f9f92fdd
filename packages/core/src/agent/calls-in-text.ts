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

/** Returns the tool that a final answer tries to call, if any. A call that is quoted as code within prose doesn't count. */
export function toolCalledIn(answer: string, tools: string[]): string | undefined {
  const text = answer.trim().replace(/^```tool_(code|call)\n([\s\S]*?)\n```/gm, "<tool_code>$2</tool_code>");
  const blocks = [...text.matchAll(FENCED)];
  const whole = blocks.find(([block]) => block === text)?.[1]?.trim() ?? text;
  const unquoted = whole.replace(FENCED, "").replace(INLINE_CODE, "");
  const marked = nameAfterMarker(unquoted, tools);
  if (marked) return marked;

  // With no marker, a call is the whole answer, a line of it, or the code block that ends it.
  const lastBlock = text.endsWith("```") ? blocks.at(-1)?.[1] : undefined;
  const candidates = [whole, ...(lastBlock ? [lastBlock] : []), ...unquoted.split("\n")];
  const asInReAct = /^Action: *([\w-]+)\s+Action Input:/m.exec(unquoted)?.[1];
  return [asInReAct, ...candidates.map(nameOfBareCall)].find((name) => name !== undefined && tools.includes(name));
}

/** After a template's marker, even a name that is not one of the tools counts as a call. */
function nameAfterMarker(text: string, tools: string[]): string | undefined {
  for (const { index } of text.matchAll(CALL_START)) {
    const start = text.slice(index, index + NAME_WITHIN_CHARS);
    const known = start.split(/[^\w-]+/).find((word) => tools.includes(word));
    const name = known ?? /"name": *"([\w.-]+)"/.exec(start)?.[1];
    if (name) return name;
  }
  return undefined;
}

function nameOfBareCall(text: string): string | undefined {
  const asCode = /^\[?(\w+)\((\w+=|\{)[\s\S]*\)\]?$/.exec(text)?.[1];
  const asXml = /^<(\w+)>\s*<\w+>[\s\S]*<\/\1>$/.exec(text)?.[1];
  return asCode ?? asXml ?? nameOfJsonCall(text);
}

/** The call may be alone, first in a list or under `tool_calls`, and may be wrapped in `function`. */
function nameOfJsonCall(text: string): string | undefined {
  const value = /^[[{]/.test(text) ? jsonOrNothing(text) : undefined;
  const list = isMap(value) && value.tool_calls ? value.tool_calls : value;
  const entry = Array.isArray(list) ? list[0] : list;
  const call = isMap(entry) && isMap(entry.function) ? entry.function : entry;
  if (!isMap(call) || !["arguments", "parameters", "args", "input"].some((key) => key in call)) return undefined;
  const name = call.name ?? call.tool ?? call.tool_name ?? call.function;
  return typeof name === "string" ? name : undefined;
}
