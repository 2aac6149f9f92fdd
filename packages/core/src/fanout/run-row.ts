import { type Json, type StoredOptions, stringifyJson } from "@wavework/sdk";
import { messageOf, Refusal } from "../diagnostics/diagnostic.ts";
import type { Engine } from "../host/engine.ts";
import type { Listeners } from "../host/listeners.ts";
import type { StoredEvent } from "../journal/events.ts";
import { emptyState, FORMAT } from "../journal/fold.ts";
import { createJournal, type Earlier } from "../journal/journal.ts";
import type { RunState } from "../journal/state.ts";
import { eventFrom, foldStored, type Sources, type StoredLine } from "../journal/stored-line.ts";
import { type Execution, execute } from "../run/execute.ts";
import { refuseLostSecrets, resumption, secretsNeeded, storedInputs } from "../run/resume.ts";
import { MARKER, type Redactor } from "../secrets/redactor.ts";
import { resolveInputs } from "../spec/inputs.ts";
import type { RowResult } from "./format.ts";

/** What the rows of one batch share, in one process. */
export interface BatchContext extends Pick<Execution, "workspace" | "control" | "account" | "failFast"> {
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
  earlier: StoredLine[];
  /** Keeps events that must outlive the process. `text` is their stored lines, as a JSON list. */
  keep(events: StoredEvent[], text: string): void;
}

/** Runs one row, or goes on with it. Gives no result if the batch was halted before the row could end. */
export async function runRow(context: BatchContext, { row, inputs, earlier, keep }: RowWork): Promise<RowResult | undefined> {
  const { engine, options, listeners, workspace, control, account, failFast, unanswered } = context;
  const { program, redactor } = engine;
  const { redact } = redactor;
  const run = `${context.batch}/${row + 1}`;
  let before: Earlier | undefined;
  let all: Record<string, Json>;
  try {
    before = earlier.length ? replay(earlier, redactor) : undefined;
    const given = { ...context.shared, ...inputs };
    all = before ? storedInputs(program, { ...before.state, inputs: given }) : resolveInputs(program.inputs, given);
  } catch (error) {
    const cause = error instanceof Refusal ? "" : "its journal is damaged: ";
    return { status: "failed", reason: redact(cause + messageOf(error)) };
  }

  let lines: string[] = [];
  let events: StoredEvent[] = [];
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
    redactor,
    earlier: before,
    onEvent(event) {
      events.push(event);
      if (event.type === "call_failed" && event.waitMs) retrying = true;
      if (event.type === "call_ended") [retrying, unanswered.rows] = [false, 0];
      due ??= setImmediate(flush);
      listeners.notify(event, run);
    },
  });

  if (before) for (const event of resumption(before.state, options)) journal.emit(event);
  else journal.emit({ type: "run_started", format: FORMAT, run, name: program.name, spec: "", inputs, options: {} });
  try {
    journal.emit(await execute(engine, { journal, workspace, inputs: all, control, account, failFast }));
  } catch (error) {
    // What one row's data provokes must not cost the other rows their work.
    journal.emit({ type: "run_ended", status: "failed", reason: `Wavework hit a bug of its own: ${messageOf(error)}` });
  }
  flush();

  const state = journal.shown();
  const { status, reason, output } = state;
  if (status === "done") return { status, output };
  if (control.halted && reason === redact(control.halted.message)) return undefined;
  if (state.outage) return void control.halt("failed", state.outage);
  // Rows that failed before don't count, or a few that always do would bar the way to the rest.
  if (retrying && !earlier.length && ++unanswered.rows >= MOST_UNANSWERED) {
    control.halt("failed", `${MOST_UNANSWERED} rows in a row got no answer; the last: ${reason}`);
  }
  if (failFast) control.halt("failed", `--fail-fast: row ${row + 1} failed`);
  return { status: "failed", reason, output };
}

/** What earlier sessions journalled for a row. Refuses it if it needs a secret that is not set. */
function replay(lines: StoredLine[], redactor: Redactor): Earlier {
  const texts = new Map(lines.flatMap((line) => (line.type === "text" ? [[line.id, line.text]] : [])));
  const events = lines.filter((line) => line.type !== "text" && line.type !== "repeat");
  function textOf(id: string): string {
    const text = texts.get(id);
    if (text === undefined) throw new Error("it refers to a text that is missing");
    return text;
  }
  function stateWith(sources: Sources): RunState {
    const state = emptyState();
    for (const line of events) foldStored(state, eventFrom(line, sources));
    return state;
  }

  // A row's inputs are given anew in each session.
  const state = Object.assign(stateWith({ textOf, redactor }), { lostSecrets: [] });
  refuseLostSecrets(secretsNeeded(state));
  state.redactedInFormat1 =
    events.some((line) => line.type === "run_started" && line.format === 1) && stringifyJson(events).includes(MARKER);
  const shown = events.some(({ secrets }) => secrets) ? stateWith({ textOf }) : undefined;
  return { state, shown, textIds: new Set(texts.keys()) };
}
