// Lists and maps that arrive as text: typed after -i, saved in a file, or given by a model or a command.
import { type Json, parseJson } from "@wavework/sdk";
import { keepSpellings } from "./spelling.ts";
import { describe, isMap } from "./values.ts";
import { readYaml } from "./yaml.ts";

/** A value, or why the text could not be read as one. */
export type Reading = { value: Json } | { cause: string; fix?: string };

const FENCE_LINE = /^\s*(```|~~~)/m;
const LINE_END = /\r\n?|\n/;
/** Comments, directives and `---` may come before YAML's first value. */
const YAML_PREAMBLE = /^(\s*(#|%YAML|---(?=\s)).*\n)*/;

/** The text inside a Markdown fence that surrounds all of it; otherwise the text itself. */
export function withoutFence(text: string): string {
  const trimmed = text.trim();
  const [opening, fence] = /^(`{3,}|~{3,})[ \t]*[\w+-]*\s/.exec(trimmed) ?? [];
  if (!opening || !fence || !trimmed.endsWith(fence)) return text;
  return trimmed.slice(opening.length, -fence.length);
}

export function jsonOrNothing(text: string): Json | undefined {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

const filledLinesOf = (text: string): string[] =>
  text
    .split(LINE_END)
    .map((line) => line.trim())
    .filter(Boolean);

/** The object or array on one line of JSONL. */
function recordIn(line: string): Json | undefined {
  return /^[[{]/.test(line) ? jsonOrNothing(line) : undefined;
}

/** The items of a JSON array, or of JSONL with an object or array on each line. Either may be in a Markdown fence. */
export function readJsonList(text: string): Json[] | undefined {
  const body = withoutFence(text);
  const whole = jsonOrNothing(body);
  if (Array.isArray(whole)) return whole;
  const records: Json[] = [];
  for (const line of filledLinesOf(body)) {
    const record = recordIn(line);
    if (record === undefined) return undefined;
    records.push(record);
  }
  return records.length > 0 ? records : undefined;
}

/** A JSON, JSONL or YAML list, or else one item on each line. Text that is nearly valid JSON, JSONL or YAML is refused. */
export function readList(text: string): Reading {
  const body = plainBody(text);
  const json = readJsonList(body);
  if (json) return { value: withSpelledItems(json, body) };
  if (FENCE_LINE.test(body)) return STRAY_FENCE;
  const start = body.replace(YAML_PREAMBLE, "").trim();
  if (/^\{\s*["']/.test(start)) return brokenJsonLines(body);
  if (/^-\s/.test(start) || looksBracketed(start)) return fromYamlText(body);

  const lines = filledLinesOf(body);
  if (hasTitle(lines)) return { cause: `${describe(lines[0])} stands above the list`, fix: "give only the list" };
  return { value: lines };
}

/** JSON or YAML, which may be in a Markdown fence. */
export function readMap(text: string): Reading {
  const body = plainBody(text);
  const json = jsonOrNothing(body);
  if (json !== undefined) return { value: json };
  const reading = fromYamlText(body);
  return "cause" in reading && FENCE_LINE.test(body) ? STRAY_FENCE : reading;
}

const STRAY_FENCE = {
  cause: "it has a Markdown fence that doesn't surround all of it",
  fix: "give only what is inside the fence",
};

/** The first line keeps its indentation, by which YAML places the next. */
function plainBody(text: string): string {
  return withoutFence(text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n"));
}

/** A log's lines start with [ too, but go on after the ]. */
function looksBracketed(text: string): boolean {
  if (/^\[\s*["'{[]/.test(text)) return true;
  return text.startsWith("[") && !/^\[[^[\]\n]*\][ \t]*[^\s,#]/.test(text);
}

/** Whether the first lines are a comment, a key or a sentence, and the rest a list in JSON or YAML. */
function hasTitle(lines: string[]): boolean {
  const [first = "", second = ""] = lines;
  if (first.endsWith(":") && /^(-\s|\[.*\]$)/.test(second)) return true;
  const start = lines.findIndex((line) => /^(\[$|\[\s*["{]|\{\s*")/.test(line));
  return start > 0 && (lines[start] === "[" || readJsonList(lines.slice(start).join("\n")) !== undefined);
}

/** An item that is a version stays as written, and only the YAML reader can tell 3.10 from 3.1. */
function withSpelledItems(items: Json[], json: string): Json[] {
  if (!items.some((item) => typeof item === "number")) return items;
  const spelled = keepSpellings(readYaml(json).value ?? []);
  if (!Array.isArray(spelled)) return items;
  return items.map((item, index) => (typeof item === "number" ? (spelled[index] ?? item) : item));
}

function brokenJsonLines(text: string): Reading {
  if (isMap(jsonOrNothing(text)))
    return { cause: "it is one JSON object", fix: "give the list itself, or put it in [ ]" };
  const index = text.split("\n").findIndex((line) => line.trim() && recordIn(line.trim()) === undefined);
  return {
    cause: `it starts as JSONL, but line ${index + 1} is not one whole JSON object`,
    fix: "write one object a line, with nothing between them, or one JSON array",
  };
}

function fromYamlText(text: string): Reading {
  const { value = null, slips } = readYaml(text);
  const [slip] = slips;
  if (!slip) return { value: keepSpellings(value) };
  const line = text.slice(0, slip.from).split("\n").length;
  return { cause: `on line ${line}, ${slip.message}`, fix: slip.fix };
}
