import type { Json } from "@wavework/sdk";
import { messageOf, refuse } from "../../diagnostics/diagnostic.ts";
import { describe, isMap } from "../../spec/values.ts";
import type { Reading, RowSource } from "./source.ts";
import { filledLines, MOST_ROW_CHARS, textOf } from "./text.ts";

const MOST_DEPTH = 100;
const ONE_A_LINE = 'write one object a line, such as {"name": "value"}, with no commas or brackets between them';

/** The file's name says how it is read. */
export async function readRows(source: RowSource): Promise<AsyncIterable<Reading>> {
  if (/\.(xls[xmb]?|ods|numbers)$/i.test(source.file))
    refuse(
      `cannot read ${source.file}: it is a spreadsheet's own format`,
      'export the sheet as "CSV UTF-8", and give that file',
    );
  if (/\.[ct]sv$/i.test(source.file)) return (await import("./csv.ts")).csvRows(source);
  return /\.(jsonl?|ndjson)$/i.test(source.file) ? jsonRows(source) : textRows(source);
}

async function* textRows({ file, required, open }: RowSource): AsyncGenerator<Reading> {
  const [name, another] = required.length ? required : open;
  if (name === undefined || another !== undefined) {
    const left = name === undefined ? "none" : (required.length ? required : open).join(", ");
    refuse(
      `each line of ${file} fills one input, and the spec leaves open: ${left}`,
      "give the others with -i, or use a .csv or .jsonl file",
    );
  }
  for await (const [line, text] of filledLines(file)) yield { line, columns: { [name]: text } };
}

async function* jsonRows({ file }: RowSource): AsyncGenerator<Reading> {
  let isFirst = true;
  for await (const [line, text] of filledLines(file)) {
    if (isFirst && text.startsWith("[") && /\.json$/i.test(file)) return yield* arrayRows(file);
    isFirst = false;
    yield jsonRow(line, text);
  }
}

/** The entries of a file that is one JSON array, each with the line that it starts on. */
async function* arrayRows(file: string): AsyncGenerator<Reading> {
  let text = "";
  for await (const piece of textOf(file)) {
    text += piece;
    if (text.length > MOST_ROW_CHARS) refuse(`${file}: a JSON array of rows can hold at most 16 MB`, ONE_A_LINE);
  }
  try {
    JSON.parse(text);
  } catch (error) {
    refuse(`${file} is not one JSON array: ${messageOf(error)}`, `mend it, or ${ONE_A_LINE}`);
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
    columns = JSON.parse(text);
  } catch (error) {
    return { line, fault: { message: `this is not JSON: ${messageOf(error)}`, fix: ONE_A_LINE } };
  }
  if (!isMap(columns)) return { line, fault: { message: `a row cannot be ${describe(columns)}`, fix } };
  let level: Json[] = [columns];
  for (let depth = 0; level.length; depth++) {
    if (depth > MOST_DEPTH) return { line, fault: { message: `this is nested more than ${MOST_DEPTH} deep` } };
    if (level.some((value) => typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER)) {
      return { line, fault: { message: "a number here is too long to keep exactly", fix: "put it in quotes" } };
    }
    level = level.flatMap((value) => (value && typeof value === "object" ? Object.values(value) : []));
  }
  return { line, columns };
}
