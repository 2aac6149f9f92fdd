// Checks for what a spreadsheet exports that looks like data and may not be: totals, and points between thousands.
import type { Diagnostic } from "../../diagnostics/diagnostic.ts";
import { describe } from "../../spec/values.ts";

/** Returns a row's fault, if it has one. Call it with every row of a table, in order. */
export type CellCheck = (cells: string[]) => Diagnostic | undefined;

/** In many countries, a spreadsheet writes thousands with a point. `numeric` says which columns fill a number. */
export function thousandsCheck(numeric: boolean[]): CellCheck {
  return (cells) => {
    const cell = cells.find((text, index) => numeric[index] && /^-?[1-9]\d{0,2}\.\d{3}$/.test(text));
    if (!cell) return undefined;
    return {
      message: `in a spreadsheet's export, ${cell} could mean thousands or a fraction`,
      fix: `write ${cell.replace(".", "")}, or ${cell}0 for the fraction`,
    };
  };
}

const TOTAL = /^((grand |sub)?totals?|sum|summe|gesamt|totale?|totaal|合计|合計):?$/i;

/** Total is also a firm's name, so a row is refused only if it holds the sum of a column above it. */
export function totalsCheck(): CellCheck {
  const sums: number[] = [];
  let rows = 0;
  return (cells) => {
    const numbers = cells.map((cell) => Number(cell.replaceAll(",", "")));
    const label = rows > 1 ? cells.find((cell) => TOTAL.test(cell)) : undefined;
    const isSum = (number: number, column: number) => number !== 0 && Math.abs(number - (sums[column] ?? 0)) < 0.005;
    if (label && numbers.some(isSum)) {
      return { message: `the row ${describe(label)} only adds up those above it`, fix: "remove it" };
    }
    for (const [column, number] of numbers.entries()) sums[column] = (sums[column] ?? 0) + (number || 0);
    rows++;
    return undefined;
  };
}
