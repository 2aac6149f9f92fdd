import { type Json, parseJson } from "@wavework/sdk";
import { messageOf, refuse } from "../../diagnostics/diagnostic.ts";
import { describe, isMap } from "../../spec/values.ts";
import type { Reading } from "./source.ts";
import { MAX_ROW_CHARS, nonBlankLines, type RowsText } from "./text.ts";

const MAX_DEPTH = 100;
const ONE_A_LINE = 'write one object a line, such as {"name": "value"}, with no commas or brackets between them';

/** The rows of one JSON array, or of a file with an object on each line. */
export async function* jsonRows(text: RowsText): AsyncGenerator<Reading> {
  if (/^\s*\[/.test(text.head)) return yield* arrayRows(text);
  if (/^\s*\{ *(".*[[{] *)?\n/.test(text.head)) {
    refuse(
      `${text.file} starts with an object that is spread over several lines`,
      `${ONE_A_LINE}, or one array of objects`,
    );
  }
  for await (const [line, json] of nonBlankLines(text)) yield jsonRow(line, json);
}

/** The entries of a file that is one JSON array, each with the line that it starts on. */
async function* arrayRows({ file, pieces }: RowsText): AsyncGenerator<Reading> {
  let text = "";
  for await (const piece of pieces) {
    text += piece;
    if (text.length > MAX_ROW_CHARS) refuse(`${file}: a JSON array of rows can hold at most 16 MB`, ONE_A_LINE);
  }
  try {
    parseJson(text);
  } catch (error) {
    refuse(`${file} is not one JSON array: ${messageOf(error).replace(/\s+/g, " ")}`, `fix it, or ${ONE_A_LINE}`);
  }
  for (const { start, end, line } of entriesOf(text)) {
    const entry = text.slice(start, end);
    if (!entry.trim()) continue;
    const blankLines = entry.slice(0, entry.search(/\S/)).split("\n").length - 1;
    yield jsonRow(line + blankLines, entry, "make each entry of the array an object");
  }
}

/** Yields where each entry of a valid JSON array is in its text, with the white space around the entry. */
function* entriesOf(text: string): Generator<{ start: number; end: number; line: number }> {
  let entry = { start: 0, line: 1 };
  let line = 1;
  let depth = 0;
  for (const { mark, index } of marksOutsideStrings(text)) {
    if (mark === "\n") line++;
    if ("[{".includes(mark)) depth++;
    if (depth === 1 && ",]".includes(mark)) yield { ...entry, end: index };
    if (depth === 1 && "[,".includes(mark)) entry = { start: index + 1, line };
    if ("]}".includes(mark)) depth--;
  }
}

function* marksOutsideStrings(text: string): Generator<{ mark: string; index: number }> {
  let inString = false;
  for (const { 0: mark, index } of text.matchAll(/\\.|["[\]{},\n]/g)) {
    if (mark === '"') inString = !inString;
    else if (!inString) yield { mark, index };
  }
}

function jsonRow(line: number, text: string, fix = ONE_A_LINE): Reading {
  let columns: Json;
  try {
    columns = parseJson(text);
  } catch (error) {
    return { line, fault: { message: `this is not JSON: ${messageOf(error)}`, fix: ONE_A_LINE } };
  }
  if (!isMap(columns)) return { line, fault: { message: `a row cannot be ${describe(columns)}`, fix } };
  let level: Json[] = [columns];
  for (let depth = 0; level.length; depth++) {
    if (depth > MAX_DEPTH) return { line, fault: { message: `this is nested more than ${MAX_DEPTH} deep` } };
    level = level.flatMap((value) => (isMap(value) || Array.isArray(value) ? Object.values(value) : []));
  }
  return { line, columns };
}
