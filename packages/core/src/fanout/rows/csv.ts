import { CsvError, parse } from "csv-parse";
import { parse as parseText } from "csv-parse/sync";
import { refuse } from "../../diagnostics/diagnostic.ts";
import { nearest } from "../../diagnostics/nearest.ts";
import { describe } from "../../spec/values.ts";
import { inputNamer } from "./inputs.ts";
import type { Reading, RowSource } from "./source.ts";
import { MOST_ROW_CHARS, textOf } from "./text.ts";

/** The first never occurs in text: under a header of one column, a comma is part of the value. */
const DELIMITERS = ["\0", ",", ";", "\t", "|"];
const OPTIONS = { record_delimiter: "\n", relax_column_count: true, trim: true, max_record_size: MOST_ROW_CHARS };
const HEAD_LINES = 30;
/** Excel's way to name the delimiter. */
const HINT = /^"?sep=.?"?$/i;

/** The header is the line near the top that names most of the spec's inputs. It settles the delimiter. */
function findHeader(head: string, { declared }: RowSource): { line: number; delimiter: string; found: number } {
  const inputOf = inputNamer(declared);
  const lines = head.split("\n", HEAD_LINES);
  const first = lines.findIndex((text) => /[^\s,;|"]/.test(text) && !HINT.test(text));
  const candidates = lines.slice(Math.max(first, 0)).flatMap((_, index) =>
    DELIMITERS.map((delimiter) => {
      const text = lines.slice(first + index).join("\n");
      const [cells = []] = parseText(text, {
        ...OPTIONS,
        delimiter,
        to: 1,
        relax_quotes: true,
        skip_records_with_error: true,
      });
      const found = new Set(cells.flatMap((cell) => inputOf(cell) ?? [])).size;
      return { line: first + index + 1, delimiter, found, width: cells.length };
    }),
  );
  return candidates.reduce((best, each) =>
    each.found > best.found || (each.found === best.found && each.line === best.line && each.width > best.width)
      ? each
      : best,
  );
}

async function* recordsOf(
  source: RowSource,
): AsyncGenerator<{ line: number; cells: string[]; headerLine: number; delimiter: string }> {
  const pieces = textOf(source.file);
  const head: string = (await pieces.next()).value ?? "";
  const { delimiter, line: headerLine } = findHeader(head, source);
  const records: string[][] = [];
  const parser = parse({ ...OPTIONS, delimiter, on_record: (cells: string[]) => void records.push(cells) });
  parser.on("error", () => {});
  let line = 1;

  /** Gives the records that a piece completes before any error in it, so that the error's line is known. */
  async function* feed(piece?: string) {
    const error = await new Promise((done) => (piece === undefined ? parser.end(done) : parser.write(piece, done)));
    for (const cells of records.splice(0)) {
      const skipped = line < headerLine && HINT.test(cells.join(delimiter));
      if (!skipped && cells.some((cell) => cell.trim())) yield { line, cells, headerLine, delimiter };
      line += cells.join().split("\n").length;
    }
    if (!error) return;
    if (!(error instanceof CsvError)) throw error;
    if (error.code === "CSV_MAX_RECORD_SIZE") refuse(`${source.file}:${line}: a row can hold at most 16 MB`);
    refuse(
      `${source.file}:${line}: a quotation mark in this row is ${error.code === "CSV_QUOTE_NOT_CLOSED" ? "never closed" : "out of place"}`,
      'put the whole cell in quotation marks, and double those inside it: "5"" nails"',
    );
  }
  yield* feed(head);
  for await (const piece of pieces) yield* feed(piece);
  yield* feed();
}

function checkHeader(names: string[], line: number, { file, declared, required }: RowSource): void {
  const inputOf = inputNamer(declared);
  const filled = names.filter(Boolean).map((name) => inputOf(name) ?? name);
  const twice = filled.find((name, index) => filled.indexOf(name) < index);
  if (twice) refuse(`${file}:${line}: two columns are named "${twice}"`, "rename one");
  const missing = required.filter((name) => !filled.includes(name));
  if (!missing.length) return;
  const unused = names.filter((name) => name && !inputOf(name));
  const [name = ""] = missing;
  const near = nearest(name, unused);
  refuse(
    `${file}:${line}: the header has no column for ${missing.map((name) => `"${name}"`).join(" or ")}; it has ${names.slice(0, 20).map(describe).join(", ")}`,
    `rename ${near === undefined ? "a column" : `the column ${describe(near)}`} to ${name}, or give all rows one value with -i ${name}=VALUE`,
  );
}

export async function* csvRows(source: RowSource): AsyncGenerator<Reading> {
  const inputOf = inputNamer(source.declared);
  let names: string[] | undefined;
  let numeric: boolean[] = [];
  for await (const { line, cells, headerLine, delimiter } of recordsOf(source)) {
    if (names) yield (delimiter === ";" && doubtfulNumber(line, cells, numeric)) || rowOf(line, cells, names);
    else if (line < headerLine) {
      refuse(
        `${source.file}:${line}: ${describe(cells.find(Boolean))} stands above the header, which is on line ${headerLine}`,
        "remove the title, so that the header comes first",
      );
    } else {
      names = cells.slice(0, cells.findLastIndex((cell) => cell.trim()) + 1).map((cell) => cell.trim());
      numeric = names.map((name) => source.declared[inputOf(name) ?? ""]?.type === "number");
      checkHeader(names, line, source);
    }
  }
}

/** Spreadsheets that part cells with semicolons write thousands with a point. */
function doubtfulNumber(line: number, cells: string[], numeric: boolean[]): Reading | undefined {
  const cell = cells.find((text, index) => numeric[index] && /^-?[1-9]\d{0,2}\.\d{3}$/.test(text));
  if (!cell) return undefined;
  const fix = `write ${cell.replace(".", "")}, or ${cell}0 for the fraction`;
  return { line, fault: { message: `in a file with semicolons, ${cell} could mean thousands or a fraction`, fix } };
}

function rowOf(line: number, cells: string[], names: string[]): Reading {
  if (cells.length < names.length || cells.slice(names.length).some(Boolean)) {
    const message = `the header has ${names.length} cells, and this row has ${cells.length}`;
    return { line, fault: { message, fix: "give every row the same cells, and quote any that holds the delimiter" } };
  }
  if (names.length > 1 && names.every((name, index) => name === cells[index])) {
    return { line, fault: { message: "this repeats the header", fix: "remove it" } };
  }
  const named = names.flatMap((name, index) =>
    name || cells[index] ? [[name || `column ${index + 1}`, cells[index]]] : [],
  );
  return { line, columns: Object.fromEntries(named) };
}
