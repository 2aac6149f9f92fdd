import { jsonIn, type LinePlace, linesOf } from "../journal/lines.ts";
import { ownerOf } from "../journal/lock.ts";
import type { Usage } from "../journal/state.ts";
import { noUsage } from "../journal/usage.ts";
import {
  type BatchOptions,
  checkRowNumber,
  type SessionEnd,
  filesOf,
  type Manifest,
  type ResultsLine,
  readManifest,
} from "./format.ts";

export const [DONE, FAILED] = [1, 2];
const MOST_EXAMPLES = 5;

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
  /** What it had used when the latest session began. */
  usageBefore: Usage;
  /** Those of the latest session. */
  notices: string[];
  /** What rows were told, over all sessions: the first on each topic. */
  rowNotices: Map<string, string>;
  /** The latest start or resume. `due` rows were not done when it began, and `ended` of them have a result now. */
  session: { id?: string; startedAt: number; lastAt: number; due: number; ended: number; failed: number };
  /** The first few rows that failed in it. */
  failures: { row: number; reason: string }[];
  /** The last queue entry among its results. */
  entry: number;
}

export function foldBatch(state: BatchState, line: ResultsLine): void {
  if (line.type === "started") {
    const due = state.manifest.rows - state.done;
    state.session = { id: line.session, startedAt: line.at, lastAt: line.at, due, ended: 0, failed: 0 };
    Object.assign(state, { options: line.options, status: "running", reason: undefined, failures: [], notices: [] });
    state.usageBefore = state.usage;
  } else if (line.type === "row") foldRow(state, line);
  else if (line.type === "spent") state.usage = line.usage;
  else if (line.type === "notice" && line.topic) state.rowNotices.set(line.topic, line.text);
  else if (line.type === "notice") state.notices.push(line.text);
  else if (line.type === "ended") Object.assign(state, { status: line.status, reason: line.reason });
  else throw new Error(`the type ${JSON.stringify((line as ResultsLine).type)} is unknown`);
}

function foldRow(state: BatchState, { row, status, reason = "", entry, at }: ResultsLine & { type: "row" }): void {
  const { marks, session, failures } = state;
  checkRowNumber(row, state.manifest);
  if (status !== "done" && status !== "failed") throw new Error(`row ${row} has no status`);
  if (marks[row] === DONE) throw new Error(`row ${row} was already done`);
  if (marks[row] === FAILED) state.failed--;
  marks[row] = status === "done" ? DONE : FAILED;
  state[status]++;
  state.entry = entry ?? state.entry;
  session.ended++;
  session.lastAt = Math.max(session.lastAt, at);
  if (status === "failed" && session.failed++ < MOST_EXAMPLES) failures.push({ row, reason });
}

/** A batch's state, and how many bytes of its results hold it. `onRow` is told where each row's result starts. */
export function foldResults(
  folder: string,
  onRow?: (row: number, start: number) => void,
): { state: BatchState; length: number } {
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
    entry: 0,
  };
  let length = 0;
  function read(bytes: Buffer, { start }: LinePlace): void {
    const line = jsonIn<ResultsLine>(bytes);
    foldBatch(state, line);
    if (line.type === "row") onRow?.(line.row, start);
  }
  for (const { end } of linesOf(filesOf(folder).results, read)) length = end;
  return { state, length };
}

/** Whether workers may be at work on it, whatever became of the process that sent it. */
export const isOnQueue = ({ status, session }: BatchState): boolean => status === "running" && session.id !== undefined;

/** A batch as it stands. A local one whose process died is shown as interrupted. */
export function readBatch(folder: string, onRow?: (row: number, start: number) => void): BatchState {
  const alive = ownerOf(folder) !== undefined;
  const { state } = foldResults(folder, onRow);
  if (state.status !== "running" || alive || isOnQueue(state)) return state;
  return Object.assign(state, { status: "interrupted", reason: "its process ended without warning" });
}

/** How a session ends: as `halt` says if that left rows undone, and otherwise by its rows. */
export function sessionEndOf({ manifest, failed, session }: BatchState, halt?: SessionEnd): SessionEnd {
  if (halt && session.ended < session.due) return halt;
  return failed ? { status: "failed", reason: `${failed} of ${manifest.rows} rows failed` } : { status: "done" };
}
