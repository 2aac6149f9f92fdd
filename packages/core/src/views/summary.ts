import type { RunState, TaskState, Usage } from "../journal/state.ts";
import { compact, cost, counted, duration, grouped, listed, percent, spending, tokensOf } from "./format.ts";
import { columns, excerpt, line, mark, type Paint, paintFor, tinted } from "./terminal.ts";
import { eagerSaving, workTime } from "./timing.ts";
import { changedFiles, elapsed, openQuestion, SCRIPTED, totalOf } from "./work.ts";

const MOST_ROWS = 24;
const ROWS_OF_A_LARGE_RUN = 12;

/** How a run ended, what each task took, and what to do next. */
export function summary(state: RunState, { color, width }: { color: boolean; width: number }): string {
  const paint = paintFor(color);
  const files = changedFiles(state);
  const saving = eagerSaving(state);
  const supervision = tokensOf(totalOf(state.usageByRole.values()));
  return [
    ...taskTable(state, paint, width),
    headline(state, paint),
    state.usage.calls > 0 && `Supervision took ${percent(supervision, tokensOf(state.usage))} of the tokens.`,
    state.options.replies !== undefined
      ? paint.yellow(SCRIPTED)
      : state.estimated && "Some token counts are estimates: the provider gave none.",
    state.lost.tokens > 0 && `Replies that broke off may have used up to ${compact(state.lost.tokens)} more tokens.`,
    saving && `Tasks waited at barriers: --schedule eager would have saved about ${duration(saving)}.`,
    files.length > 0 && `Changed ${counted(files.length, "file")}: ${line(listed(files, 5), 600)}`,
    files.length > 0 && `See the changes: ${paint.cyan(`wavework show ${state.run} --diff`)}`,
    ...nextSteps(state, paint),
  ]
    .filter((each) => typeof each === "string")
    .join("\n");
}

/** Why a run is not done and how to go on, which even a quiet run says. */
export function shortSummary(state: RunState, { color }: { color: boolean }): string {
  const paint = paintFor(color);
  const failed = [...state.tasks.values()].filter(({ status }) => status === "failed");
  return [
    ...failed
      .slice(0, 5)
      .map(({ id, reason = "" }) => `${mark(paint, "failed")} ${line(id)} failed: ${excerpt(reason)}`),
    headline(state, paint),
    ...nextSteps(state, paint),
  ].join("\n");
}

function headline(state: RunState, paint: Paint): string {
  const { status, reason, run } = state;
  const time = duration(elapsed(state));
  const words =
    status === "running" ? `has not ended, after ${time}` : `${status} ${status === "done" ? "in" : "after"} ${time}`;
  const head = `${mark(paint, status)} ${paint.bold(`Run ${run} ${tinted(paint, status, words)}`)}`;
  return `${[head, ...spending(state.usage)].join(" · ")}${reason ? `\n  ${excerpt(reason, "  ")}` : ""}`;
}

function nextSteps(state: RunState, paint: Paint): string[] {
  if (state.status === "done") return [];
  const resume = `wavework resume ${state.run}`;
  const asking = [...state.tasks.values()].filter((task) => openQuestion(task) !== undefined).slice(0, 5);
  if (asking.length > 0) {
    return asking.flatMap((task) => [
      `${line(task.id)} asks: ${excerpt(openQuestion(task) ?? "")}`,
      `Answer with: ${paint.cyan(`${resume} --approve ${line(task.id)}`)} (or --reject ${line(task.id)})`,
    ]);
  }
  const lead = state.status === "running" ? "If it was killed, go on" : "Go on, keeping finished work,";
  return [`${lead} with: ${paint.cyan(resume)}`];
}

/** In a large run: the failures, then the costliest. */
function worthListing(tasks: TaskState[]): TaskState[] {
  if (tasks.length <= MOST_ROWS) return tasks;
  const failed = (task: TaskState) => Number(task.status === "failed");
  const before = (a: TaskState, b: TaskState) =>
    failed(b) - failed(a) || (b.usage.cost_usd ?? 0) - (a.usage.cost_usd ?? 0) || tokensOf(b.usage) - tokensOf(a.usage);
  return tasks.toSorted(before).slice(0, ROWS_OF_A_LARGE_RUN);
}

const figures = (usage: Usage): string[] =>
  usage.calls ? [grouped(usage.calls), compact(tokensOf(usage)), cost(usage.cost_usd)] : ["", "", ""];

function noteOn(task: TaskState): string {
  if (task.status !== "done") return task.reason ? `${task.status}: ${task.reason}` : task.status;
  const expected = task.listed ? task.units.length : 1;
  return [
    task.kept && "kept",
    task.listed && counted(task.units.length, "item"),
    task.attempts > expected && counted(task.attempts, "attempt"),
  ]
    .filter(Boolean)
    .join(", ");
}

function taskTable(state: RunState, paint: Paint, width: number): string[] {
  const tasks = [...state.tasks.values()];
  const shown = worthListing(tasks);
  const hidden = new Set(tasks);
  for (const task of shown) hidden.delete(task);

  const sums: [name: string, usage: Usage, note?: string][] = [];
  if (hidden.size > 0) {
    const statuses = new Map<string, number>();
    for (const { status } of hidden) statuses.set(status, (statuses.get(status) ?? 0) + 1);
    const note = [...statuses].map(([status, count]) => `${grouped(count)} ${status}`).join(", ");
    sums.push([`${grouped(hidden.size)} more`, totalOf([...hidden].map(({ usage }) => usage)), note]);
  }
  if (state.dropped.size > 0) {
    const usage = totalOf([...state.dropped.values()].map((task) => task.usage));
    sums.push(["(dropped)", usage, listed([...state.dropped.keys()], 3)]);
  }
  if (state.usageByRole.size > 0) sums.push(["(supervision)", totalOf(state.usageByRole.values())]);
  if (shown.length + sums.length === 0) return [];

  const [head = "", ...rows] = columns(
    [
      ["Task", "Time", "Calls", "Tokens", "Cost"],
      ...shown.map((task) => [
        line(task.id, Math.max(12, width - 36)),
        task.attempts ? duration(workTime(task, state)) : "",
        ...figures(task.usage),
      ]),
      ...sums.map(([name, usage]) => [name, "", ...figures(usage)]),
    ],
    "lrrrr",
  ).map((cells) => cells.join("  "));

  /** A note that doesn't fit beside its row goes under it. */
  const withNote = (row: string, note: string, tint: (text: string) => string) => {
    if (!note) return row.trimEnd();
    const fits = head.length + 4 + note.length <= width && !note.includes("\n");
    return fits ? `${row}  ${tint(excerpt(note))}` : `${row.trimEnd()}\n    ${tint(excerpt(note))}`;
  };
  return [
    paint.dim(`  ${head}`),
    ...shown.map((task, index) =>
      withNote(
        `${mark(paint, task.status)} ${rows[index]}`,
        noteOn(task),
        task.status === "failed" ? paint.red : paint.dim,
      ),
    ),
    ...sums.map(([, , note = ""], index) => withNote(`  ${rows[shown.length + index]}`, note, paint.dim)),
    "",
  ];
}
