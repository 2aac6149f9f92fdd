import type { Json, RunEvent, StoredOptions } from "@wavework/sdk";
import { messageOf, Refusal } from "../diagnostics/diagnostic.ts";
import { emptyState, FORMAT, fold } from "../journal/fold.ts";
import { createJournal } from "../journal/journal.ts";
import type { RunState } from "../journal/state.ts";
import type { Engine } from "../run/engine.ts";
import { type Execution, execute } from "../run/execute.ts";
import type { Listeners } from "../run/listeners.ts";
import { resumption, storedInputs } from "../run/resume.ts";
import { resolveInputs } from "../spec/inputs.ts";
import type { RowResult } from "./format.ts";

/** What the rows of one batch share, in one process. */
export interface Bench extends Pick<Execution, "workspace" | "control" | "account" | "failFast"> {
  engine: Engine;
  batch: string;
  options: StoredOptions;
  /** The inputs that all rows share. */
  shared: Record<string, Json>;
  listeners: Listeners;
  /** How many new rows have run out of retries since a model last answered. */
  unanswered: { rows: number };
}

/** Past this, a server that answers only with errors is taken to be down. */
const MOST_UNANSWERED = 20;

export interface RowWork {
  row: number;
  inputs: Record<string, Json>;
  earlier: RunEvent[];
  /** Keeps events that must outlive the process. `text` is their JSON. */
  keep(events: RunEvent[], text: string): void;
}

/** Runs one row, or goes on with it. Gives no result if the batch was halted before the row could end. */
export async function runRow(bench: Bench, { row, inputs, earlier, keep }: RowWork): Promise<RowResult | undefined> {
  const { engine, options, listeners, workspace, control, account, failFast, unanswered } = bench;
  const { program, redact } = engine;
  const run = `${bench.batch}/${row + 1}`;
  const state = emptyState();
  let all: Record<string, Json>;
  try {
    for (const event of earlier) fold(state, event);
    const given = { ...bench.shared, ...inputs };
    all = earlier.length ? storedInputs(program, { ...state, inputs: given }) : resolveInputs(program.inputs, given);
  } catch (error) {
    const cause = error instanceof Refusal ? "" : "its journal is damaged: ";
    return { status: "failed", reason: redact(cause + messageOf(error)) };
  }

  let lines: string[] = [];
  let events: RunEvent[] = [];
  let due: NodeJS.Immediate | undefined;
  let retrying = false;
  function flush() {
    clearImmediate(due);
    due = undefined;
    if (lines.length) keep(events, `[${lines.join()}]`);
    [lines, events] = [[], []];
  }
  const journal = createJournal({
    sink: { flush, append: (line) => lines.push(line) },
    redact,
    state,
    onEvent(event) {
      events.push(event);
      if (event.type === "call_failed" && event.waitMs) retrying = true;
      if (event.type === "call_ended") [retrying, unanswered.rows] = [false, 0];
      due ??= setImmediate(flush);
      listeners.hear(event, run);
    },
  });

  if (earlier.length) for (const event of resumption(state, options)) journal.emit(event);
  else journal.emit({ type: "run_started", format: FORMAT, run, name: program.name, spec: "", inputs, options: {} });
  try {
    journal.emit(await execute(engine, { journal, workspace, inputs: all, control, account, failFast }));
  } catch (error) {
    // What one row's data provokes must not cost the other rows their work.
    journal.emit({ type: "run_ended", status: "failed", reason: `Wavework hit a bug of its own: ${messageOf(error)}` });
  }
  flush();

  const { status, reason, output } = state;
  if (status === "done") return { status, output };
  if (control.halted && reason === redact(control.halted.message)) return undefined;
  const outage = outageIn(state, engine);
  if (outage) return void control.halt("failed", outage);
  // Rows that failed before don't count, or a few that always do would bar the way to the rest.
  if (retrying && !earlier.length && ++unanswered.rows >= MOST_UNANSWERED) {
    control.halt("failed", `${MOST_UNANSWERED} rows in a row got no answer; the last: ${reason}`);
  }
  if (failFast) control.halt("failed", `--fail-fast: row ${row + 1} failed`);
  return { status: "failed", reason, output };
}

/** The reason for a failure that is not the row's own, and that every other row would meet. */
function outageIn({ tasks, reason }: RunState, { routes, redact }: Engine): string | undefined {
  const faults = [...routes.lanes.values()].flatMap(({ broken }) => [...broken.values()].map(({ fault }) => fault));
  const reasons = [...[...tasks.values()].map((task) => task.reason), reason];
  return reasons.find((text) => faults.some(({ failed }) => text?.includes(redact(failed))));
}
