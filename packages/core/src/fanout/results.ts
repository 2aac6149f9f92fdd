import type { Json, WebSource } from "@wavework/sdk";
import { openLines } from "../journal/lines.ts";
import { own } from "../spec/values.ts";
import { fieldNames, fieldPaths, valueAt } from "./flatten.ts";
import type { Evaluation, Score, Variant } from "./format.ts";
import { filesOf, type Row, type RowResult, readManifest, storedRows, trialAt } from "./format.ts";
import { type BatchState, readBatch, statusOfRow } from "./state.ts";

const RESULT_COLUMNS = ["status", "reason", "output"];
const TRIAL_COLUMNS = ["spec", "tier", "repeat", "passed", "cost_usd"];

function trialCells(evaluation: Evaluation, row: number, score?: Score): Cells {
  const { variant, repeat } = trialAt(evaluation, row);
  const { spec, tier = null } = evaluation.variants[variant] as Variant;
  return [spec, tier, repeat + 1, score?.passed ?? null, score?.costUsd ?? null];
}

/** A column that a row lacks is undefined. */
export type Cells = (Json | undefined)[];

export interface RowOutcome {
  status: RowResult["status"] | "pending";
  reason: string | null;
  output: Json;
  sources?: WebSource[];
  score?: Score;
}

export interface ResultsView {
  /** Only the rows with this status. */
  status?: RowOutcome["status"];
  /** A column for each field of the output. */
  flatten?: boolean;
  /** Begin with a column of the rows' numbers, from 1. */
  numbered?: boolean;
}

export interface Results {
  state: BatchState;
  names: string[];
  /** Each row's values under those names, in input order. */
  rows: Iterable<Cells>;
}

export const recordOf = (names: string[], cells: Cells): Record<string, Json> =>
  Object.fromEntries(names.flatMap((name, at) => (cells[at] === undefined ? [] : [[name, cells[at]]])));

/** A user's column that is named like one of the result's gets `row_` in front. */
function namesFor(columns: string[], ours: string[]): string[] {
  const taken = new Set([...ours, ...columns.map((name) => name.toLowerCase())]);
  const free = (name: string): string => (taken.has(name.toLowerCase()) ? free(`row_${name}`) : name);
  return columns.map((name) => (ours.includes(name.toLowerCase()) ? free(name) : name));
}

/** A batch's state, and a function that reads the chosen rows as of that state, each with its outcome and number. */
export function readOutcomes(folder: string) {
  const starts = new Float64Array(readManifest(folder).rows);
  let hasSources = false;
  const state = readBatch(folder, ({ row, sources }, start) => {
    if (sources) hasSources = true;
    starts[row] = start;
  });
  const { manifest, marks } = state;
  const pending = {
    status: "pending",
    reason: state.reason,
    output: null,
    sources: undefined,
    score: undefined,
  } as const;

  function* outcomes(isChosen: (row: number) => boolean): Generator<[Row, RowOutcome, number]> {
    const reader = openLines(filesOf(folder).results);
    try {
      for (const [row, stored] of storedRows(folder, manifest)) {
        if (!isChosen(row)) continue;
        const {
          status,
          reason = null,
          output = null,
          sources,
          score,
        } = marks[row] ? reader.at<RowResult>(starts[row] ?? 0) : pending;
        yield [stored, { status, reason, output, sources, score }, row];
      }
    } finally {
      reader.close();
    }
  }
  return { state, outcomes, hasSources };
}

export function readResults(folder: string, { status: wanted, flatten, numbered }: ResultsView = {}): Results {
  const { state, outcomes, hasSources } = readOutcomes(folder);
  const { columns: given, evaluation } = state.manifest;
  const ofTrial = evaluation ? TRIAL_COLUMNS : [];
  const ofSearch = hasSources ? ["sources"] : [];
  const isChosen = (row: number) => !wanted || statusOfRow(state, row) === wanted;

  function* outputs() {
    for (const [, { output }] of outcomes(isChosen)) yield output;
  }
  const paths = flatten ? fieldPaths(outputs()) : undefined;

  function* rows() {
    for (const [{ columns }, { status, reason, output, sources = [], score }, row] of outcomes(isChosen)) {
      const fields = paths?.map((path) => valueAt(output, path)) ?? [output];
      const trial = evaluation ? trialCells(evaluation, row, score) : [];
      yield [
        ...(numbered ? [row + 1] : []),
        ...given.map((name) => own(columns, name)),
        ...trial,
        status,
        reason,
        ...fields,
        ...(hasSources ? [sources.map((source) => ({ ...source }))] : []),
      ];
    }
  }
  const names = [
    ...(numbered ? ["#"] : []),
    ...namesFor(given, [...ofTrial, ...RESULT_COLUMNS, ...ofSearch]),
    ...ofTrial,
    "status",
    "reason",
  ];
  const ofOutput = fieldNames(paths ?? [[]], [...names, ...ofSearch]);
  return { state, names: [...names, ...ofOutput, ...ofSearch], rows: rows() };
}
