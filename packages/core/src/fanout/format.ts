// What a batch's folder holds. docs/fanout.md describes the same.
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Json, type RunStatus, type StoredOptions, stringifyJson, type WebSource } from "@wavework/sdk";
import { refuse } from "../diagnostics/diagnostic.ts";
import { damaged, jsonIn, linesOf } from "../journal/lines.ts";
import type { Usage } from "../journal/state.ts";
import type { StoredLine } from "../journal/stored-line.ts";
import { refuseLostSecrets } from "../run/resume.ts";
import type { Redactor } from "../secrets/redactor.ts";
import { hideSecrets, revealSecrets, type SecretReference, type WithReferences } from "../secrets/references.ts";
import { isMap } from "../spec/values.ts";

/** A change that an older release would misread needs a new format number, and a migration. */
export const BATCH_FORMAT = 2;

export const filesOf = (folder: string) => ({
  manifest: join(folder, "batch.json"),
  rows: join(folder, "rows.jsonl"),
  events: join(folder, "events.jsonl"),
  results: join(folder, "results.jsonl"),
  rounds: join(folder, "rounds.jsonl"),
  baseline: join(folder, "baseline.json"),
  cancel: join(folder, "cancel"),
});

/** `queue` is a URL with no password. `limit` counts from the first row, and holds for one session. */
export type BatchOptions = StoredOptions & { limit?: number; queue?: string; batchApi?: boolean };

/** A spec on a tier. */
export interface Variant {
  spec: string;
  /** As `--tier` gave it. Absent for the spec's own tiers. */
  tier?: string;
  /** A hash of all that decides its answers. */
  version: string;
}

/** What makes a batch an evaluation. Its file of rows holds each case once, and a row is one run of one case. */
export interface Evaluation {
  variants: Variant[];
  repeat: number;
  /** A hash of the first spec's `expect`, and of its judges' models. */
  scoring: string;
  /** A share. */
  margin?: number;
  minPass?: number;
  /** The id of the evaluation whose scores are kept in `baseline.json`. */
  baseline?: string;
}

/** A case's rows follow one another: variant by variant, and within that, repeat by repeat. */
export const rowsPerCase = ({ evaluation }: Pick<Manifest, "evaluation">): number =>
  evaluation ? evaluation.variants.length * evaluation.repeat : 1;

/** The folder of the git store that a spec's cases work in. All of the spec's variants share it. */
export function treesFolder(folder: string, { variants }: Evaluation, spec: string): string {
  const specs = [...new Set(variants.map((variant) => variant.spec))];
  return join(folder, `spec-${specs.indexOf(spec) + 1}`);
}

/** What a row of an evaluation runs. All three count from 0. */
export const trialAt = ({ variants, repeat }: Evaluation, row: number) => ({
  case: Math.floor(row / repeat / variants.length),
  variant: Math.floor(row / repeat) % variants.length,
  repeat: row % repeat,
});

export interface Manifest {
  format: number;
  batch: string;
  name: string;
  spec: string;
  /** The file that the rows came from. */
  items: string;
  /** The same file, from the workspace. */
  itemsPath?: string;
  /** The column that fills an input, by the input's name. */
  map?: Record<string, string>;
  rows: number;
  /** Every column that any row has, in order. */
  columns: string[];
  /** The inputs that all rows share. */
  inputs: Record<string, Json>;
  options: BatchOptions;
  evaluation?: Evaluation;
  at: number;
  secrets?: SecretReference[];
}

export interface Row {
  /** The line of the user's file on which the row starts. */
  line: number;
  columns: Record<string, Json>;
  secrets?: SecretReference[];
}

/** Returns a row or a manifest as a line of JSON, with references in place of its secrets. */
export function withoutSecrets(record: Row | Manifest, redactor: Redactor, batch: string): string {
  const line = stringifyJson(record);
  if (!redactor.mayMatch(line)) return line;
  const { hidden, references } = hideSecrets(record, redactor, batch);
  return stringifyJson({ ...hidden, secrets: references });
}

/** Returns a stored row or manifest with its secrets put back. Refuses if one cannot be. */
export function withSecrets<Data extends object>(stored: WithReferences<Data>, redactor: Redactor): Data {
  const { revealed, changes } = revealSecrets(stored, redactor, { takeNewValues: true });
  refuseLostSecrets(changes.filter(({ change }) => change !== "replaced"));
  return revealed;
}

/** Rows count from 0. `entry` numbers the lines that came through a queue, so that none is copied twice. */
interface AboutRow {
  row: number;
  entry?: number;
}

export type EventsLine = AboutRow & { events: StoredLine[] };

/** How one run of one case did. A price that is absent is not known. */
export interface Score {
  passed: boolean;
  /** Reused calls count at the price first paid, and the judge of `expect` doesn't count. */
  costUsd?: number;
  /** The first attempt, where ladders can be worked out. If the spec's own checks accepted it, `passed` is about it. */
  first?: {
    accepted: boolean;
    costUsd?: number;
    /** It failed in a way after which a ladder doesn't climb, such as a prompt that is too large. */
    endsLadder?: boolean;
  };
}

/** A row of an evaluation is done once it has a score, and has failed if it could not be given one. */
export interface RowResult {
  status: "done" | "failed";
  reason?: string;
  output?: Json;
  /** Present if the output rests on pages that a search found. */
  sources?: WebSource[];
  score?: Score;
}

/** How one session of a batch ended. */
export interface SessionEnd {
  status: RunStatus;
  reason?: string;
}

export type ResultsLine = { at: number } & (
  | { type: "started"; options: BatchOptions; session?: string }
  | ({ type: "row" } & AboutRow & RowResult)
  | { type: "spent"; usage: Usage }
  | { type: "out"; calls: number }
  | { type: "notice"; text: string; topic?: string }
  | ({ type: "ended" } & SessionEnd)
);

export function readManifest(folder: string): Manifest {
  const file = filesOf(folder).manifest;
  if (!existsSync(file)) refuse(`${folder} holds no batch: its rows were never all checked`, "start a new batch");
  let manifest: Manifest | null = null;
  try {
    manifest = jsonIn<Manifest>(readFileSync(file));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
  if (manifest && manifest.format > BATCH_FORMAT) {
    refuse(
      `${file} has format ${manifest.format}, and this Wavework reads up to ${BATCH_FORMAT}`,
      "open it with the newer Wavework that wrote it",
    );
  }
  if (!manifest || !isComplete(manifest)) damaged(file, "it does not describe a batch");
  return manifest;
}

const isComplete = ({ format, rows, columns, inputs, options, spec }: Manifest): boolean =>
  Boolean(format && spec) && Number.isInteger(rows) && Array.isArray(columns) && isMap(inputs) && isMap(options);

/** A session adds lines of today's format, which an older release must then refuse rather than misread. */
export function upgradeManifest(folder: string, manifest: Manifest): void {
  if (manifest.format === BATCH_FORMAT) return;
  const file = filesOf(folder).manifest;
  writeFileSync(`${file}.new`, `${stringifyJson({ ...manifest, format: BATCH_FORMAT })}\n`, {
    mode: 0o600,
    flush: true,
  });
  renameSync(`${file}.new`, file);
}

export function checkRowNumber(row: number, { rows }: Manifest): void {
  if (!Number.isInteger(row) || row < 0 || row >= rows) throw new Error(`there is no row ${row}`);
}

/** What the user's file held: a batch's rows or an evaluation's cases, in input order. */
export function* storedRecords(folder: string, manifest: Manifest): Generator<Row> {
  const file = filesOf(folder).rows;
  const total = manifest.rows / rowsPerCase(manifest);
  let count = 0;
  function read(line: Buffer): Row {
    const row = jsonIn<Row>(line);
    if (!isMap(row.columns) || count++ === total) throw new Error("it is not one of the batch's rows");
    return row;
  }
  for (const { value } of linesOf(file, read)) yield value;
  if (count < total) damaged(file, `it holds ${count} of ${total} rows`);
}

/** A batch's rows with their numbers. */
export function* storedRows(folder: string, manifest: Manifest): Generator<[number, Row]> {
  const times = rowsPerCase(manifest);
  let number = 0;
  for (const record of storedRecords(folder, manifest))
    for (let time = 0; time < times; time++) yield [number++, record];
}
