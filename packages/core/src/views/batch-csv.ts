import type { Json } from "@wavework/sdk";
import { stringify } from "csv-stringify/sync";
import { asText } from "../graph/render.ts";

const FORMULA = /^[\t\r]|^[\s\p{C}]*[=+\-@＝＋－＠]/u;
const NUMBER = /^[+-]?\d+([.,]\d+)?(e[+-]?\d+)?$/i;
/** Where semicolons or tabs separate the cells, a spreadsheet starts a new one even inside quotation marks. */
const INNER_FORMULA = /([;\t])(?="?(=|[+\-@][^\n;\t]{0,200}[(|!]))/g;

/** Text that a spreadsheet would run gets an apostrophe in front. */
function cellOf(value: Json | undefined): string {
  const text = asText(value ?? "").replace(INNER_FORMULA, "$1'");
  return FORMULA.test(text) && !NUMBER.test(text) ? `'${text}` : text;
}

export const csvLines = (rows: (Json | undefined)[][]): string =>
  stringify(
    rows.map((row) => row.map(cellOf)),
    { quoted_match: /[;\t\r]|^\s|\s$/ },
  );
