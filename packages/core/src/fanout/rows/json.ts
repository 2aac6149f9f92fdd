import { type Json, parseJson } from "@wavework/sdk";
import { messageOf, refuse } from "../../diagnostics/diagnostic.ts";
import { describe, isMap } from "../../spec/values.ts";
import type { Reading } from "./source.ts";
import { filledLines, MOST_ROW_CHARS, type RowsText } from "./text.ts";

const MOST_DEPTH = 100;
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
  for await (const [line, json] of filledLines(text)) yield jsonRow(line, json);
}

/** The entries of a file that is one JSON array, each with the line that it starts on. */
async function* arrayRows({ file, pieces }: RowsText): AsyncGenerator<Reading> {
  let text = "";
  for await (const piece of pieces) {
    text += piece;
    if (text.length > MOST_ROW_CHARS) refuse(`${file}: a JSON array of rows can hold at most 16 MB`, ONE_A_LINE);
  }
  try {
    parseJson(text);
  } catch (error) {
    refuse(`${file} is not one JSON array: ${messageOf(error).replace(/\s+/g, " ")}`, `mend it, or ${ONE_A_LINE}`);
  }
  let [depth, line, start, startLine, quoted] = [0, 1, 0, 1, false];
  for (const { 0: mark, index } of text.matchAll(/\\.|["[\]{},\n]/g)) {
    if (mark === '"') quoted = !quoted;
    if (quoted) continue;
    if (mark === "\n") line++;
    if (depth === 1 && (mark === "," || mark === "]")) {
      const entry = text.slice(start, index);
      const blankLines = entry.slice(0, entry.search(/\S/)).split("\n").length - 1;
      if (entry.trim()) yield jsonRow(startLine + blankLines, entry, "make each entry of the array an object");
    }
    if (mark === "[" || mark === "{") depth++;
    if (depth === 1 && (mark === "," || mark === "[")) [start, startLine] = [index + 1, line];
    if (mark === "]" || mark === "}") depth--;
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
    if (depth > MOST_DEPTH) return { line, fault: { message: `this is nested more than ${MOST_DEPTH} deep` } };
    level = level.flatMap((value) => (isMap(value) || Array.isArray(value) ? Object.values(value) : []));
  }
  return { line, columns };
}
