import type { Json } from "@wavework/sdk";
import { refuse } from "../diagnostics/diagnostic.ts";
import { jsonIn, linesOf } from "../journal/lines.ts";
import type { RunState } from "../journal/state.ts";
import type { StoredLine } from "../journal/stored-line.ts";
import type { Variant } from "./format.ts";
import { type EventsLine, filesOf, type Row, trialAt } from "./format.ts";
import { type RowOutcome, readOutcomes } from "./results.ts";
import { redactedRowState } from "./row-journal.ts";

/** One row of a batch, with all that was done for it. */
export interface RowStory extends RowOutcome {
  batch: string;
  /** From 1, as messages count. */
  row: number;
  items: string;
  line: number;
  columns: Record<string, Json>;
  /** In an evaluation, the one that the row ran. */
  variant?: Pick<Variant, "spec" | "tier">;
  run: RunState;
}

export function readRowStory(folder: string, wanted: string): RowStory {
  const { state, outcomes } = readOutcomes(folder);
  const { batch, items, rows, evaluation } = state.manifest;
  const row = /^\d+$/.test(wanted) ? Number(wanted) : 0;
  if (row < 1 || row > rows) refuse(`the batch has no row "${wanted}"`, `its rows are 1 to ${rows}`);

  let found: [Row, RowOutcome, number] | undefined;
  for (const entry of outcomes((number) => number === row - 1)) found = entry;
  if (!found) throw new Error(`Batch ${batch} has no row ${row}`);
  const [{ line, columns }, outcome] = found;

  const events: StoredLine[] = [];
  for (const { value } of linesOf(filesOf(folder).events, jsonIn<EventsLine>)) {
    if (value.row === row - 1) events.push(...value.events);
  }
  const ran = evaluation?.variants[trialAt(evaluation, row - 1).variant];
  const variant = ran && { spec: ran.spec, tier: ran.tier };
  return { batch, row, items, line, columns, variant, ...outcome, run: redactedRowState(events) };
}
