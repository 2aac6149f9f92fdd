import type { Json } from "@wavework/sdk";
import { openLines } from "../journal/lines.ts";
import { own } from "../spec/values.ts";
import { filesOf, type RowResult, readManifest, storedRows } from "./format.ts";
import { type BatchState, readBatch } from "./state.ts";

const RESULT_COLUMNS = ["status", "reason", "output"];

export interface Results {
  state: BatchState;
  names: string[];
  /** Each row's values under those names, in input order. A column that a row lacks is undefined. */
  rows: Iterable<(Json | undefined)[]>;
}

/** A user's column that is named like one of the result's gets `row_` in front. */
function namesFor(columns: string[]): string[] {
  const taken = new Set([...RESULT_COLUMNS, ...columns.map((name) => name.toLowerCase())]);
  const free = (name: string): string => (taken.has(name.toLowerCase()) ? free(`row_${name}`) : name);
  return [
    ...columns.map((name) => (RESULT_COLUMNS.includes(name.toLowerCase()) ? free(name) : name)),
    ...RESULT_COLUMNS,
  ];
}

export function readResults(folder: string): Results {
  const starts = new Float64Array(readManifest(folder).rows);
  const state = readBatch(folder, (row, start) => {
    starts[row] = start;
  });
  const { manifest, marks } = state;
  const pending = { status: "pending", reason: state.reason, output: null };

  function* rows() {
    const reader = openLines(filesOf(folder).results);
    try {
      for (const [row, { columns }] of storedRows(folder, manifest)) {
        const { status, reason = null, output = null } = marks[row] ? reader.at<RowResult>(starts[row] ?? 0) : pending;
        yield [...manifest.columns.map((name) => own(columns, name)), status, reason, output];
      }
    } finally {
      reader.close();
    }
  }
  return { state, names: namesFor(manifest.columns), rows: rows() };
}
