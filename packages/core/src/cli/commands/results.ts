import { type Json, stringifyJson } from "@wavework/sdk";
import { readResults } from "../../fanout/results.ts";
import { batchProgress } from "../../views/batch.ts";
import { printResult, readerHasLeft, say } from "../output.ts";
import { findBatch, type StoreFlags } from "../show-batch.ts";

type Cells = (Json | undefined)[];

const ROWS_AT_ONCE = 100;

export default async function results(
  id: string | undefined,
  flags: StoreFlags & { format: "jsonl" | "csv" },
): Promise<number> {
  const { state, names, rows } = readResults((await findBatch(id, flags)).folder);
  const jsonLines = (some: Cells[]) =>
    some.map((cells) => stringifyJson(Object.fromEntries(names.map((name, at) => [name, cells[at]])))).join("\n");
  const format = flags.format === "csv" ? (await import("../../views/batch-csv.ts")).csvLines : jsonLines;
  const waiting: Cells[] = flags.format === "csv" ? [names] : [];
  for (const cells of rows) {
    if (waiting.length === ROWS_AT_ONCE) {
      printResult(format(waiting.splice(0)));
      if (await readerHasLeft()) return 0;
    }
    waiting.push(cells);
  }
  printResult(format(waiting));
  if (state.status !== "done") say(`This batch is not done (${state.status}): ${batchProgress(state)}`);
  return 0;
}
