import type { Attributes, Visitor } from "./archive.ts";
import { plainNumber } from "./number-text.ts";

export interface Cell {
  /** As the sheet shows it. */
  text: string;
  /** A number without its format: `1234.5` where `text` is `$1,234.50`. */
  number?: string;
  /** Why the cell has no value to use, in words that follow "the cell B2". */
  fault?: string;
}

export interface SheetRow {
  /** The row's number in the sheet, from 1. */
  line: number;
  /** From column A to the row's last cell that holds something. */
  cells: Cell[];
}

/** What a sheet's cells refer to. */
export interface Shared {
  strings: string[];
  writerFor(style: number): (stored: string) => string;
  /** The workbook asks to be calculated on opening. A formula's 0 then only stands in for its value, as from XlsxWriter. */
  uncalculated: boolean;
}

const EMPTY: Cell = { text: "" };

const isFilled = ({ text, fault }: Cell): boolean => Boolean(text.trim() || fault);

/** Whether this is part of a cell's text. The text under `rPh` is only a guide to pronunciation. */
export const isCellText = (tag?: string, parent?: string): boolean => tag === "t" && parent !== "rPh";

/** A character that XML cannot hold is written as `_x000D_`. Every kind of line end becomes a line feed. */
export const unescaped = (text: string): string =>
  text.replace(/_x([\da-f]{4})_/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16))).replace(/\r\n?/g, "\n");

export const columnName = (index: number): string =>
  (index < 26 ? "" : columnName(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));

function columnOf(address: string): number {
  const letters = /^[A-Z]{1,3}(?=\d)/.exec(address)?.[0];
  if (!letters) throw new Error("a cell's address is not valid");
  return [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1;
}

function cellOf({ t: type = "n", s: style }: Attributes, stored: string, hasFormula: boolean, shared: Shared): Cell {
  if (type === "str" || type === "inlineStr") return { text: unescaped(stored) };
  const lacksValue = !stored || (stored === "0" && type === "n" && shared.uncalculated);
  if (hasFormula && lacksValue) return { text: "", fault: "holds a formula that was never calculated" };
  if (!stored) return EMPTY;
  if (type === "e") return { text: stored, fault: `shows the error ${stored}` };
  if (type === "b") return { text: stored === "1" || stored === "true" ? "TRUE" : "FALSE" };
  if (type === "d") return { text: stored.replace(/T00:00:00(\.0+)?Z?$/, "") };
  if (type === "s") {
    const text = shared.strings[Number(stored)];
    if (text === undefined) throw new Error("a cell refers to a text that is missing");
    return { text };
  }
  if (!Number.isFinite(Number(stored))) return { text: stored };
  return { text: shared.writerFor(Number(style ?? 0))(stored), number: plainNumber(stored) };
}

/** A visitor of a sheet's XML, which calls `onRow` with each row that holds something. */
export function rowVisitor(shared: Shared, onRow: (row: SheetRow) => void): Visitor {
  let row: SheetRow = { line: 0, cells: [] };
  let column = -1;
  let cell = { attributes: {} as Attributes, stored: "", hasFormula: false };
  return {
    open(tag, attributes, parent) {
      if (parent === "sheetData") {
        row = { line: Number(attributes.r) || row.line + 1, cells: [] };
        column = -1;
      } else if (parent === "row") {
        column = attributes.r ? columnOf(attributes.r) : column + 1;
        cell = { attributes, stored: "", hasFormula: false };
      } else if (tag === "f") cell.hasFormula = true;
    },
    text(text, tag, parent) {
      if (tag === "v" || isCellText(tag, parent)) cell.stored += text;
    },
    close(tag) {
      if (tag === "row" && row.cells.some(isFilled)) onRow(row);
      if (tag !== "c") return;
      const read = cellOf(cell.attributes, cell.stored, cell.hasFormula, shared);
      // A format may show a number, most often zero, as nothing.
      if (!isFilled(read) && read.number === undefined) return;
      while (row.cells.length < column) row.cells.push(EMPTY);
      row.cells[column] = read;
    },
  };
}
