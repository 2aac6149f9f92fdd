import type { Json, StoredOptions } from "@wavework/sdk";
import { bugReport } from "../control/reason.ts";
import { messageOf, Refusal } from "../diagnostics/diagnostic.ts";
import { secretVariablesIn } from "../graph/program.ts";
import type { StoredEvent } from "../journal/events.ts";
import { FORMAT } from "../journal/fold.ts";
import type { Journal } from "../journal/journal.ts";
import { sourcesOf } from "../journal/sources.ts";
import type { RunState } from "../journal/state.ts";
import type { StoredLine } from "../journal/stored-line.ts";
import type { Execution } from "../run/execute.ts";
import { openRun, type RunOpening } from "../run/open-run.ts";
import { resumeEvent, storedInputs } from "../run/resume.ts";
import type { Session } from "../run/session.ts";
import { resolveInputs } from "../spec/inputs.ts";
import type { RowResult } from "./format.ts";
import { createRowSink, readRowJournal, type StorePart } from "./row-journal.ts";

/** What the rows of one batch share, in one process. */
export interface BatchContext extends Session {
  batch: string;
  options: StoredOptions;
  /** The inputs that all rows share. */
  shared: Record<string, Json>;
  /** How many new rows have run out of retries since a model last answered. */
  unanswered: { rows: number };
}

/** After this many, a server that answers only with errors is taken to be down. */
const MAX_UNANSWERED_ROWS = 20;

export interface RowWork {
  row: number;
  /** The row's own inputs. */
  inputs: Record<string, Json>;
  /** What earlier sessions journalled for the row. */
  earlier: StoredLine[];
  keep: StorePart;
  trial?: TrialHooks;
}

/** What an evaluation adds to a row. */
export interface TrialHooks {
  /** Which of its case's repeats it is, from 0. */
  repeat: number;
  onEvent(event: StoredEvent): void;
  prepare(journal: Journal, inputs: Record<string, Json>): Pick<Execution, "files" | "score">;
  /** The row's result, from its redacted state. */
  resultOf(state: RunState): RowResult;
}

type PreparedRow = Pick<RunOpening, "earlier" | "opening"> & { inputs: Record<string, Json> };

/** Starts or resumes one row. Returns no result if the batch was halted before the row could end. */
export async function runRow(context: BatchContext, work: RowWork): Promise<RowResult | undefined> {
  const { engine, control, unanswered } = context;
  let prepared: PreparedRow;
  try {
    prepared = prepareRow(context, work);
  } catch (error) {
    const cause = error instanceof Refusal ? "" : "its journal is damaged: ";
    return { status: "failed", reason: engine.redactor.redact(cause + messageOf(error)) };
  }

  const sink = createRowSink(work.keep);
  let retrying = false;
  const { journal, execute } = openRun(context, {
    sink,
    earlier: prepared.earlier,
    opening: prepared.opening,
    trial: work.trial,
    onEvent(event) {
      sink.addEvent(event);
      work.trial?.onEvent(event);
      if (event.type === "call_failed" && event.waitMs) retrying = true;
      if (event.type === "call_ended") {
        retrying = false;
        unanswered.rows = 0;
      }
    },
  });
  let hitBug = false;
  try {
    journal.emit(await execute({ inputs: prepared.inputs, ...work.trial?.prepare(journal, prepared.inputs) }));
  } catch (error) {
    // A bug that one row's data provokes must not cost the other rows their work.
    hitBug = true;
    journal.emit({ type: "run_ended", status: "failed", reason: bugReport(error) });
  }
  journal.flush();

  const state = journal.shown();
  const { status, reason, output } = state;
  const found = state.hasSources && output !== undefined ? sourcesOf(state.tasks.values()) : [];
  const sources = found.length ? found : undefined;
  if (status === "done") return work.trial?.resultOf(state) ?? { status, output, sources };
  if (!hitBug && control.halted && wasCutShort(state)) return undefined;
  if (!hitBug && state.outage) return void control.halt("failed", state.outage);
  // Rows that failed before don't count, or a few that always fail would keep the rest from running.
  if (retrying && !work.earlier.length && ++unanswered.rows >= MAX_UNANSWERED_ROWS) {
    control.halt("failed", `${MAX_UNANSWERED_ROWS} rows in a row got no answer; the last: ${reason}`);
  }
  if (context.failFast) control.halt("failed", `--fail-fast: row ${work.row + 1} failed`);
  return (!hitBug && work.trial?.resultOf(state)) || { status: "failed", reason, output, sources };
}

/** Throws a `Refusal` if the row no longer fits the spec, and another error if its journal is damaged. */
function prepareRow({ engine, batch, options, shared }: BatchContext, work: RowWork): PreparedRow {
  const { program, redactor } = engine;
  const { row, inputs } = work;
  const given = { ...shared, ...inputs };
  if (!work.earlier.length) {
    const run = `${batch}/${row + 1}`;
    // Only a trial has a diff, for which `show` must know what to redact.
    const secretVariables = work.trial && secretVariablesIn(program);
    const { name } = program;
    return {
      inputs: resolveInputs(program.inputs, given),
      opening: [{ type: "run_started", format: FORMAT, run, name, spec: "", inputs, options: {}, secretVariables }],
    };
  }
  const earlier = readRowJournal(work.earlier, redactor);
  return {
    earlier,
    inputs: storedInputs(program, { ...earlier.state, inputs: given }),
    // A case that was cut short must get no more tries than one that was not.
    opening: [resumeEvent(earlier.state, options, { retries: !work.trial })],
  };
}

/** In a halted batch, a row has failed on its own only if all its tasks ended and one of them failed. */
function wasCutShort({ status, tasks }: RunState): boolean {
  if (status !== "failed") return true;
  const statuses = new Set([...tasks.values()].map((task) => task.status));
  return statuses.has("pending") || statuses.has("running") || !statuses.has("failed");
}
