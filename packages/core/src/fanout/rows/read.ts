import type { Json } from "@wavework/sdk";
import { messageOf, refuse } from "../../diagnostics/diagnostic.ts";
import { describe, isMap } from "../../spec/values.ts";
import type { Reading, RowSource } from "./source.ts";
import { filledLines } from "./text.ts";

const MOST_DEPTH = 100;
const ONE_A_LINE = 'write one object a line, such as {"name": "value"}, with no commas or brackets between them';

/** The file's name says how it is read. */
export async function readRows(source: RowSource): Promise<AsyncIterable<Reading>> {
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
  for await (const [line, text] of filledLines(file)) yield jsonRow(line, text);
}

function jsonRow(line: number, text: string): Reading {
  let columns: Json;
  try {
    columns = JSON.parse(text);
  } catch (error) {
    return { line, fault: { message: `this is not JSON: ${messageOf(error)}`, fix: ONE_A_LINE } };
  }
  if (!isMap(columns)) return { line, fault: { message: `a row cannot be ${describe(columns)}`, fix: ONE_A_LINE } };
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
