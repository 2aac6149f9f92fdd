import type { Json } from "@wavework/sdk";
import { type Diagnostic, messageOf, Refusal } from "../../diagnostics/diagnostic.ts";
import type { Program } from "../../graph/program.ts";
import { resolveInputs } from "../../spec/inputs.ts";
import type { Row } from "../format.ts";
import { saveCheck } from "../saves.ts";
import { type ColumnMap, checkMap, inputFinder } from "./inputs.ts";
import type { Reading, RowSource } from "./source.ts";

const MAX_ROWS_SHOWN = 20;

export function rowSource(file: string, { inputs: declared }: Program, shared: Record<string, Json>): RowSource {
  const open = Object.keys(declared).filter((name) => !Object.hasOwn(shared, name));
  return { file, declared, open, required: open.filter((name) => declared[name]?.default === undefined) };
}

/** Checks rows one by one. `finish` refuses the first few that were bad, each with its line. */
export interface RowChecker {
  check(reading: Reading): void;
  finish(): void;
}

/** `checkMore` throws for a bad row. By default that is one which would save over another's file. */
export function rowChecker(
  file: string,
  program: Program,
  shared: Record<string, Json>,
  map?: ColumnMap,
  checkMore: (inputs: Record<string, Json>, row: Row) => void = saveCheck(program),
): RowChecker {
  const { declared, required, open } = rowSource(file, program, shared);
  checkMap(declared, map);
  // A bad shared input is refused once, here, rather than for every row.
  resolveInputs(Object.fromEntries(Object.entries(declared).filter(([name]) => !open.includes(name))), shared);
  const inputsOf = inputFinder(declared, map);
  const shown: Diagnostic[] = [];
  let badRows = 0;
  let anyInputFilled = false;

  function faultsOf(reading: Reading): Diagnostic[] {
    if ("fault" in reading) return [reading.fault];
    try {
      const inputs = inputsOf(reading.columns);
      anyInputFilled ||= Object.keys(inputs).length > 0;
      const missing = required.filter((name) => !Object.hasOwn(inputs, name));
      if (missing.length) {
        return missing.map((name) => ({
          message: `this row has no value for the input "${name}"`,
          fix: "fill it in, or give the input a default",
        }));
      }
      checkMore(resolveInputs(declared, { ...shared, ...inputs }), reading);
      return [];
    } catch (error) {
      return error instanceof Refusal ? error.diagnostics : [{ message: messageOf(error) }];
    }
  }

  return {
    check(reading: Reading): void {
      const faults = faultsOf(reading);
      if (!faults.length || badRows++ >= MAX_ROWS_SHOWN) return;
      shown.push(...faults.map(({ message, fix }) => ({ message: `${file}:${reading.line}: ${message}`, fix })));
    },
    finish(): void {
      if (badRows > MAX_ROWS_SHOWN) shown.push({ message: `${badRows - MAX_ROWS_SHOWN} more rows of ${file} are bad` });
      if (!badRows && !anyInputFilled) {
        const names = Object.keys(declared).join(", ");
        shown.push({
          message: `no column of ${file} fills an input of the spec, so every row would do the same work`,
          fix: names ? `name a column after one of: ${names}` : "declare inputs, and use them as {inputs.NAME}",
        });
      }
      if (shown.length) throw new Refusal(shown);
    },
  };
}
