import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { refuse } from "../../diagnostics/diagnostic.ts";
import { suggest } from "../../diagnostics/nearest.ts";
import { MAX_WORKBOOK_MEGABYTES, readWorkbook, type Sheet } from "../../files/workbook/read-workbook.ts";
import { type Cell, columnName, type SheetRow } from "../../files/workbook/sheet-rows.ts";
import { describe } from "../../spec/values.ts";
import { inputNamer } from "./inputs.ts";
import type { Reading, RowSource } from "./source.ts";
import { totalsCheck } from "./spreadsheet.ts";
import { HEAD_LINES, inputsNamed, rowOf, type TableRecord, tableRows } from "./table.ts";
import { refuseUnreadable } from "./text.ts";

interface OpenSheet {
  name: string;
  /** Its first rows, among which is the header. */
  head: SheetRow[];
  rest: AsyncGenerator<SheetRow>;
}

type SheetRecord = TableRecord & { read: Cell[] };

export async function workbookRows(source: RowSource): Promise<AsyncIterable<Reading>> {
  const { head, rest } = await chooseSheet(await readWorkbook(await bytesOf(source), source.file), source);
  const recordOf = ({ line, cells }: SheetRow): SheetRecord => ({
    line,
    cells: cells.map(({ text }) => text.trim()),
    read: cells,
  });
  const first = head.map(recordOf);
  async function* records() {
    yield* first;
    for await (const row of rest) yield recordOf(row);
  }
  return tableRows(records(), headerLine(first, source), source, (names) => recordReader(names, source));
}

async function bytesOf({ file, real = file }: RowSource): Promise<Buffer> {
  const most = MAX_WORKBOOK_MEGABYTES * 2 ** 20;
  const bytes = await buffer(createReadStream(real, { end: most })).catch((error) => refuseUnreadable(file, error));
  if (bytes.length > most)
    refuse(`cannot read ${file}: it is larger than ${MAX_WORKBOOK_MEGABYTES} MB`, "split it, or save it as CSV");
  return bytes;
}

/** The sheet that was named, or else the only one that is neither hidden nor empty. */
async function chooseSheet(sheets: Sheet[], { file, sheet: wanted }: RowSource): Promise<OpenSheet> {
  if (wanted !== undefined) {
    const names = sheets.map(({ name }) => name);
    const named = sheets.find(({ name }) => name.trim().toLowerCase() === wanted.trim().toLowerCase());
    return named ? openSheet(named) : refuse(`${file} has no sheet ${describe(wanted)}`, suggest(wanted, names));
  }
  const filled: OpenSheet[] = [];
  for (const sheet of sheets.filter(({ hidden }) => !hidden)) {
    const opened = await openSheet(sheet);
    if (opened.head.length) filled.push(opened);
  }
  if (filled.length > 1) {
    const names = filled.slice(0, 20).map(({ name }) => describe(name));
    refuse(
      `${file} has ${filled.length} sheets with data: ${names.join(", ")}`,
      "hide the others, or give fanout --sheet NAME",
    );
  }
  return filled[0] ?? refuse(`${file} has no rows`);
}

async function openSheet({ name, rows }: Sheet): Promise<OpenSheet> {
  const rest = rows();
  const head: SheetRow[] = [];
  while (head.length < HEAD_LINES) {
    const { done, value } = await rest.next();
    if (done) break;
    head.push(value);
  }
  return { name, head, rest };
}

/** The first row that names most of the spec's inputs. If none names any, a lone cell above wider rows is a title. */
function headerLine(head: TableRecord[], source: RowSource): number {
  const found = head.map(({ cells }) => inputsNamed(cells, source));
  const most = Math.max(0, ...found);
  const header = most ? head[found.indexOf(most)] : head.find(({ cells }) => cells.filter(Boolean).length > 1);
  return header?.line ?? 0;
}

function recordReader(names: string[], { declared, map, usesAll }: RowSource): (record: SheetRecord) => Reading {
  const inputOf = inputNamer(declared, map);
  const inputs = names.map((name) => declared[inputOf(name) ?? ""]);
  const checkTotals = totalsCheck();
  return ({ line, cells, read }) => {
    const bare = cells.map((text, at) => read[at]?.number ?? text);
    const total = checkTotals(bare);
    if (total) return { line, fault: total };
    const address = (column: number) => `the cell ${columnName(column)}${line}`;
    const faulty = read.findIndex(({ fault }, at) => fault && (usesAll || inputs[at]));
    if (faulty >= 0) {
      const fix = "open the workbook in a spreadsheet, recalculate it, see that the cell has a value, and save it";
      return { line, fault: { message: `${address(faulty)} ${read[faulty]?.fault}`, fix } };
    }
    const last = cells.findLastIndex(Boolean);
    if (last >= names.length) {
      const fix = "give its column a name in the header, or clear the cell";
      return { line, fault: { message: `${address(last)} is to the right of the header`, fix } };
    }
    const values = inputs.map((input, at) => (input?.type === "number" ? bare : cells)[at] ?? "");
    return rowOf(line, values, names);
  };
}
