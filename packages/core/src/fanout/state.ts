import { jsonIn, type LinePlace, linesOf } from "../journal/lines.ts";
import { ownerOf } from "../journal/lock.ts";
import type { Usage } from "../journal/state.ts";
import { noUsage } from "../journal/usage.ts";
import {
  type BatchOptions,
  checkRowNumber,
  filesOf,
  type Manifest,
  type ResultsLine,
  readManifest,
  rowsPerCase,
  type SessionEnd,
} from "./format.ts";

export const DONE = 1;
const FAILED = 2;
const MAX_FAILURES_LISTED = 5;

/** All that is known about a batch, at one byte a row. */
export interface BatchState {
  manifest: Manifest;
  options: BatchOptions;
  status: SessionEnd["status"] | "running";
  reason?: string;
  /** `DONE`, `FAILED`, or 0 for a row with no result. */
  marks: Uint8Array;
  done: number;
  failed: number;
  usage: Usage;
  /** The usage when the latest session began. */
  usageBefore: Usage;
  /** The latest session's notices. */
  notices: string[];
  /** The rows' own notices, over all sessions: the first on each topic. */
  rowNotices: Map<string, string>;
  /** The latest start or resume. `due` rows were not done when it began; `ended` of those now have a result. */
  session: { id?: string; startedAt: number; lastAt: number; due: number; ended: number; failed: number };
  /** The first few rows that failed in the latest session. */
  failures: { row: number; reason: string }[];
  /** The calls that are with a batch service. */
  callsOut: number;
  /** The last queue entry among its results. */
  entry: number;
}

/** How many rows, from the first, the latest session covers. */
export const rowsInSession = ({ options, manifest }: Pick<BatchState, "options" | "manifest">): number =>
  options.limit === undefined ? manifest.rows : options.limit * rowsPerCase(manifest);

export function statusOfRow({ marks }: BatchState, row: number): "done" | "failed" | "pending" {
  if (marks[row] === DONE) return "done";
  return marks[row] === FAILED ? "failed" : "pending";
}

export function foldBatch(state: BatchState, line: ResultsLine): void {
  switch (line.type) {
    case "started": {
      const due = state.marks
        .subarray(0, rowsInSession({ ...state, options: line.options }))
        .filter((mark) => mark !== DONE).length;
      state.session = { id: line.session, startedAt: line.at, lastAt: line.at, due, ended: 0, failed: 0 };
      Object.assign(state, { options: line.options, status: "running", reason: undefined, failures: [], notices: [] });
      state.usageBefore = state.usage;
      break;
    }
    case "row":
      foldRow(state, line);
      break;
    case "spent":
      // An earlier release stored fewer fields.
      state.usage = { ...noUsage(), ...line.usage };
      break;
    case "out":
      state.callsOut = line.calls;
      break;
    case "notice":
      if (line.topic) state.rowNotices.set(line.topic, line.text);
      else state.notices.push(line.text);
      break;
    case "ended":
      Object.assign(state, { status: line.status, reason: line.reason });
      break;
    default:
      throw new Error(`the type ${JSON.stringify((line as ResultsLine).type)} is unknown`);
  }
}

function foldRow(state: BatchState, { row, status, reason = "", entry, at }: ResultsLine & { type: "row" }): void {
  const { marks, session, failures } = state;
  checkRowNumber(row, state.manifest);
  if (status !== "done" && status !== "failed") throw new Error(`row ${row} has no status`);
  if (marks[row] === DONE && status === "done") throw new Error(`row ${row} was already done`);
  if (marks[row] === DONE) state.done--;
  if (marks[row] === FAILED) state.failed--;
  marks[row] = status === "done" ? DONE : FAILED;
  state[status]++;
  state.entry = entry ?? state.entry;
  session.ended++;
  session.lastAt = Math.max(session.lastAt, at);
  if (status === "failed" && session.failed++ < MAX_FAILURES_LISTED) failures.push({ row, reason });
}

/** Gets each row's result, and the place in the file at which that starts. */
type OnRow = (result: ResultsLine & { type: "row" }, start: number) => void;

/** Returns a batch's state, and the valid length of its results file. */
export function foldResults(folder: string, onRow?: OnRow): { state: BatchState; length: number } {
  const manifest = readManifest(folder);
  const { options, rows, at } = manifest;
  const state: BatchState = {
    manifest,
    options,
    status: "running",
    marks: new Uint8Array(rows),
    done: 0,
    failed: 0,
    usage: noUsage(),
    usageBefore: noUsage(),
    notices: [],
    rowNotices: new Map(),
    session: { startedAt: at, lastAt: at, due: rows, ended: 0, failed: 0 },
    failures: [],
    callsOut: 0,
    entry: 0,
  };
  let length = 0;
  function read(bytes: Buffer, { start }: LinePlace): void {
    const line = jsonIn<ResultsLine>(bytes);
    foldBatch(state, line);
    if (line.type === "row") onRow?.(line, start);
  }
  for (const { end } of linesOf(filesOf(folder).results, read)) length = end;
  return { state, length };
}

/** Whether workers may still be running the batch, even if the process that sent it is gone. */
export const isOnQueue = ({ status, session }: BatchState): boolean => status === "running" && session.id !== undefined;

/** Returns a batch's present state. A local one whose process died is shown as interrupted. */
export function readBatch(folder: string, onRow?: OnRow): BatchState {
  const alive = ownerOf(folder) !== undefined;
  const { state } = foldResults(folder, onRow);
  if (state.status !== "running" || alive || isOnQueue(state)) return state;
  return Object.assign(state, { status: "interrupted", reason: "its process ended without warning" });
}

/** A session ends as `halt` says if that left rows without a result. Otherwise its rows' results decide. */
export function sessionEndOf({ manifest, options, done, failed, session }: BatchState, halt?: SessionEnd): SessionEnd {
  if (halt && session.ended < session.due) return halt;
  if (failed) return { status: "failed", reason: `${failed} of ${manifest.rows} rows failed` };
  if (options.limit && done < manifest.rows)
    return { status: "stopped", reason: `it reached --limit ${options.limit}` };
  return { status: "done" };
}
