import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { RunEvent } from "@wavework/sdk";
import { messageOf, Refusal, refuse } from "../diagnostics/diagnostic.ts";
import { emptyState, FORMAT, fold } from "./fold.ts";
import { ownerOf } from "./lock.ts";
import type { RunState } from "./state.ts";

export const journalFile = (folder: string): string => join(folder, "events.jsonl");

/** Calls `use` on each line's value and gives the length of what was read. A torn last line is left out. */
export function readLines<Line>(file: string, use: (line: Line) => void): number {
  const bytes = readFileSync(file);
  let start = 0;
  for (let number = 1, end = bytes.indexOf(10); end !== -1; number++, end = bytes.indexOf(10, start)) {
    try {
      use(JSON.parse(bytes.toString("utf8", start, end)));
    } catch (error) {
      if (error instanceof Refusal) throw error;
      if (error instanceof SyntaxError && end === bytes.length - 1) break;
      const cause = error instanceof SyntaxError ? "it is not JSON" : messageOf(error);
      refuse(
        `${file} is damaged at line ${number}: ${cause}`,
        "nothing was changed; restore the file, or start afresh",
      );
    }
    start = end + 1;
  }
  return start;
}

/** A run's state, and how many bytes of its journal hold it. */
export function readJournal(folder: string): { state: RunState; length: number } {
  const file = journalFile(folder);
  const state = emptyState();
  const length = readLines<RunEvent>(file, (event) => {
    if (event.type === "run_started" && event.format > FORMAT) {
      refuse(
        `${file} has format ${event.format}, and this Wavework reads up to ${FORMAT}`,
        "open it with the newer Wavework that wrote it",
      );
    }
    fold(state, event);
  });
  if (!state.events) refuse(`${file} is empty: the run ended before it began`, "start a new run");
  return { state, length };
}

/** A run as it stands. One whose process died is shown as interrupted. */
export function readRun(folder: string): RunState {
  const alive = ownerOf(folder) !== undefined;
  const { state } = readJournal(folder);
  if (state.status !== "running" || alive) return state;
  for (const task of state.tasks.values()) {
    if (task.status === "running" || task.status === "pending") {
      Object.assign(task, { status: "pending", reason: "the run was cut short", activity: undefined });
    }
  }
  return Object.assign(state, { status: "interrupted", killed: true, reason: "its process ended without warning" });
}
