// The table in a run's summary: each task's time, calls, tokens and cost.

import type { ItemFailure } from "@wavework/sdk";
import { labelOf } from "../journal/attempts.ts";
import type { RunState, TaskState, Usage } from "../journal/state.ts";
import { sumUsage } from "../journal/usage.ts";
import { counted, duration, grouped, listed, usageCells } from "./format.ts";
import { lengthOf, mergeSpans } from "./spans.ts";
import { columns, excerpt, firstLine, line, mark, type Paint, reasonText } from "./terminal.ts";
import { workTime } from "./timing.ts";
import { failedThenCostliest } from "./work.ts";

const MOST_ROWS = 24;
const ROWS_OF_A_LARGE_RUN = 12;

interface Options {
  width: number;
  /** Show only the first line of each reason. */
  brief?: boolean;
}

interface Row {
  /** A status mark, or a space. */
  sign: string;
  cells: string[];
  note: string;
  tint(text: string): string;
  failures?: ItemFailure[];
}

/** The table's lines and a blank one after them, or none if the run has nothing to list. */
export function taskTable(state: RunState, paint: Paint, options: Options): string[] {
  const { shown, hidden } = chooseTasks(state);
  const rows = [...shown.map((task) => taskRow(task, state, paint, options)), ...totalRows(state, hidden, paint)];
  if (rows.length === 0) return [];

  const table = [["Task", "Time", "Calls", "Tokens", "Cost"], ...rows.map(({ cells }) => cells)];
  const [head = "", ...body] = columns(table, "lrrrr").map((cells) => cells.join("  "));
  const roomForNote = options.width - head.length - 4;
  return [
    paint.dim(`  ${head}`),
    ...rows.map((row, index) => withNote(`${row.sign} ${body[index]}`, row, roomForNote)),
    "",
  ];
}

/** The tasks that the review added come last. A large run shows only its failures and its costliest tasks. */
function chooseTasks(state: RunState): { shown: TaskState[]; hidden: TaskState[] } {
  const addedByReview = ({ by }: TaskState) => Number(by === "review");
  const tasks = [...state.tasks.values()].sort((a, b) => addedByReview(a) - addedByReview(b));
  if (tasks.length <= MOST_ROWS) return { shown: tasks, hidden: [] };
  const shown = tasks.toSorted(failedThenCostliest).slice(0, ROWS_OF_A_LARGE_RUN);
  return { shown, hidden: tasks.filter((task) => !shown.includes(task)) };
}

function taskRow(task: TaskState, state: RunState, paint: Paint, { width, brief }: Options): Row {
  const name = line(task.id, Math.max(12, width - 36));
  const time = task.attempts ? duration(workTime(task, state)) : "";
  return {
    sign: mark(paint, task.status),
    cells: [name, time, ...spendingCells(task.usage)],
    note: brief ? firstLine(noteOn(task)) : noteOn(task),
    tint: task.status === "failed" ? paint.red : task.allowed ? paint.yellow : paint.dim,
    failures: task.failures,
  };
}

/** The spending and the time that no task's row shows. */
function totalRows({ dropped, usageByRole, checkSpans }: RunState, hidden: TaskState[], paint: Paint): Row[] {
  const rows: Row[] = [];
  const add = (name: string, usages: Usage[], note = "") => {
    if (usages.length > 0)
      rows.push({ sign: " ", cells: [name, "", ...spendingCells(sumUsage(usages))], note, tint: paint.dim });
  };
  const usageOf = ({ usage }: TaskState) => usage;
  add(`${grouped(hidden.length)} more`, hidden.map(usageOf), statusCounts(hidden));
  add("(dropped)", [...dropped.values()].map(usageOf), listed([...dropped.keys()], 3));
  if (checkSpans.length > 0) {
    const cells = ["(final checks)", duration(lengthOf(mergeSpans(checkSpans))), "", "", ""];
    rows.push({ sign: " ", cells, note: "", tint: paint.dim });
  }
  add("(supervision)", [...usageByRole.values()], reusedNote(sumUsage(usageByRole.values())));
  return rows;
}

function statusCounts(tasks: TaskState[]): string {
  const counts = new Map<string, number>();
  for (const { status } of tasks) counts.set(status, (counts.get(status) ?? 0) + 1);
  return [...counts].map(([status, count]) => `${grouped(count)} ${status}`).join(", ");
}

const spendingCells = (usage: Usage): string[] => (usage.calls || usage.cost_usd ? usageCells(usage) : ["", "", ""]);

const reusedNote = ({ reused }: Usage): string => (reused > 0 ? `${grouped(reused)} reused` : "");

function noteOn(task: TaskState): string {
  if (task.status !== "done") return task.reason ? `${task.status}: ${task.reason}` : task.status;
  if (task.allowed) return task.reason ?? "";
  // What they print, such as the address of a pull request, is in no result.
  if (task.afterwards && typeof task.output === "string" && task.output.trim())
    return line(task.output.trim().split("\n").at(-1) ?? "");
  const notes = [
    task.kept && "kept",
    task.listed && counted(task.units.length, "item"),
    task.keptItem !== undefined && `${labelOf({ task: task.id, item: task.keptItem })} was chosen`,
    task.round && `round ${task.round}`,
    task.attempts > 1 && counted(task.attempts, "attempt"),
    reusedNote(task.usage),
  ];
  return notes.filter(Boolean).join(", ");
}

/** A note that doesn't fit beside its row goes under the row. */
function withNote(text: string, { note, tint, failures }: Row, room: number): string {
  if (!note) return text.trimEnd();
  if (note.length <= room && !note.includes("\n")) return `${text}  ${tint(excerpt(note))}`;
  return `${text.trimEnd()}\n    ${tint(reasonText({ reason: note, failures }))}`;
}
