// What a batch's folder holds. docs/fanout.md describes the same.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Json, RunEvent, RunStatus, StoredOptions } from "@wavework/sdk";
import { refuse } from "../diagnostics/diagnostic.ts";
import type { Usage } from "../journal/state.ts";
import { isMap } from "../spec/values.ts";
import { damaged, linesOf } from "./lines.ts";

/** A change that an older release would misread needs a new one, and a migration. */
export const BATCH_FORMAT = 1;

export const filesOf = (folder: string) => ({
  manifest: join(folder, "batch.json"),
  rows: join(folder, "rows.jsonl"),
  events: join(folder, "events.jsonl"),
  results: join(folder, "results.jsonl"),
  cancel: join(folder, "cancel"),
});

/** `queue` is a URL with no password. */
export type BatchOptions = StoredOptions & { queue?: string };

export interface Manifest {
  format: number;
  batch: string;
  name: string;
  spec: string;
  /** The file that the rows came from. */
  items: string;
  rows: number;
  /** Every column that any row has, in order. */
  columns: string[];
  /** Those that all rows share. */
  inputs: Record<string, Json>;
  options: BatchOptions;
  at: number;
}

export interface Row {
  /** Where it starts in the file that it came from. */
  line: number;
  columns: Record<string, Json>;
}

/** Rows count from 0. `entry` numbers the lines that came through a queue, so that none is copied twice. */
interface AboutRow {
  row: number;
  entry?: number;
}

export type EventsLine = AboutRow & { events: RunEvent[] };

export interface RowResult {
  status: "done" | "failed";
  reason?: string;
  output?: Json;
}

export interface Ending {
  status: RunStatus;
  reason?: string;
}

export type ResultsLine = { at: number } & (
  | { type: "started"; options: BatchOptions; session?: string }
  | ({ type: "row" } & AboutRow & RowResult)
  | { type: "spent"; usage: Usage }
  | { type: "notice"; text: string }
  | ({ type: "ended" } & Ending)
);

export function readManifest(folder: string): Manifest {
  const file = filesOf(folder).manifest;
  if (!existsSync(file)) refuse(`${folder} holds no batch: its rows were never all checked`, "start a new batch");
  let manifest: Manifest | null = null;
  try {
    manifest = JSON.parse(readFileSync(file, "utf8"));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
  if (manifest && manifest.format > BATCH_FORMAT) {
    refuse(
      `${file} has format ${manifest.format}, and this Wavework reads up to ${BATCH_FORMAT}`,
      "open it with the newer Wavework that wrote it",
    );
  }
  const { format, rows, columns, inputs, options, spec } = manifest ?? {};
  const whole = format && Number.isInteger(rows) && Array.isArray(columns) && isMap(inputs) && isMap(options) && spec;
  return manifest && whole ? manifest : damaged(file, "it does not describe a batch");
}

export function checkRowNumber(row: number, { rows }: Manifest): void {
  if (!Number.isInteger(row) || row < 0 || row >= rows) throw new Error(`there is no row ${row}`);
}

/** A batch's rows with their numbers, in input order. */
export function* storedRows(folder: string, { rows }: Manifest): Generator<[number, Row]> {
  const file = filesOf(folder).rows;
  let count = 0;
  const accept = (row: Row) => {
    if (!isMap(row.columns) || count === rows) throw new Error("it is not one of the batch's rows");
  };
  for (const { value } of linesOf(file, accept)) yield [count++, value];
  if (count < rows) damaged(file, `it holds ${count} of ${rows} rows`);
}
