import type { ItemFailure } from "@wavework/sdk";
import { printable } from "../diagnostics/printable.ts";
import { labelOf, openApprovals } from "../journal/attempts.ts";
import type { RunState, TaskState, Usage } from "../journal/state.ts";
import { sumUsage, tokensOf } from "../journal/usage.ts";
import { compact, cost, counted, dearerFirst, duration, grouped, listed, percent, spending } from "./format.ts";
import { columns, excerpt, firstLine, line, mark, type Paint, paintFor, reasonText, tinted } from "./terminal.ts";
import { eagerSaving, workTime } from "./timing.ts";
import { caveatOn, changedFiles, elapsed } from "./work.ts";

const MOST_ROWS = 24;
const MOST_NOTICES = 10;
const ROWS_OF_A_LARGE_RUN = 12;

interface Options {
  color: boolean;
  /** The `--workspace` that was given, which the next command needs too. */
  workspace?: string;
  /** Notices and failed tasks' reasons were just printed. A line of each reason is enough. */
  brief?: boolean;
}

const shellWord = (text: string): string => (/^[\w./:@-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

/** A command to copy. */
export function command(words: string[], { color, workspace = "." }: Options): string {
  const all = ["wavework", ...words, ...(workspace === "." ? [] : ["--workspace", workspace])];
  return paintFor(color).cyan(printable(all.map(shellWord).join(" ")));
}

/** How a run ended, what each task took, and what to do next. */
export function summary(state: RunState, options: Options & { width: number }): string {
  const paint = paintFor(options.color);
  const files = changedFiles(state);
  const caveat = caveatOn(state);
  const saving = eagerSaving(state);
  const supervision = tokensOf(sumUsage(state.usageByRole.values()));
  return [
    ...taskTable(state, paint, options),
    headline(state, paint),
    state.sessions.length > 1 && sessionSpending(state.sessions.at(-1)?.usage),
    state.usage.calls > 0 && `Supervision took ${percent(supervision, tokensOf(state.usage))} of the tokens.`,
    caveat && paint.yellow(caveat),
    state.lost.tokens > 0 && `Calls that were cut off may have cost about ${counted(state.lost.tokens, "more token")}.`,
    saving && `Tasks waited at barriers: --schedule eager would have saved about ${duration(saving)}.`,
    files.length > 0 && `Changed ${counted(files.length, "file")}: ${line(listed(files, 5), 600)}`,
    files.length > 0 && `See the changes: ${command(["show", state.run, "--diff"], options)}`,
    ...replacedFiles(state),
    ...(options.brief ? [] : noticeLines(state).map((text) => `${paint.yellow("Note:")} ${text}`)),
    ...nextSteps(state, options),
  ]
    .filter((each) => typeof each === "string")
    .join("\n");
}

/** What a resume has added to the total. */
export const sessionSpending = (usage?: Usage): string =>
  `This session: ${(usage && spending(usage).join(" · ")) || "nothing was spent"}.`;

export function replacedFiles({ replaced }: RunState): string[] {
  const [first] = replaced;
  if (!first) return [];
  const [path, kept] = first;
  if (replaced.size === 1) return [`Saving replaced ${line(path)}. What it held is kept in ${line(kept, 600)}`];
  const folder = kept.slice(0, kept.indexOf("/replaced"));
  const names = line(listed([...replaced.keys()], 5), 600);
  return [
    `Saving replaced ${counted(replaced.size, "file")}: ${names}. What they held is kept in ${line(folder)}/replaced`,
  ];
}

export function noticeLines({ notices }: RunState): string[] {
  const shown = [...notices].slice(0, MOST_NOTICES).map((text) => line(text, 600));
  const more = notices.size - shown.length;
  return more > 0 ? [...shown, `${grouped(more)} more notes are in --json and the report`] : shown;
}

/** Why a run is not done and how to go on, which even a quiet run says. */
export function shortSummary(state: RunState, options: Options): string {
  const paint = paintFor(options.color);
  const failed = [...state.tasks.values()].filter(({ status }) => status === "failed");
  return [
    ...failed
      .slice(0, 5)
      .map(
        ({ id, reason, failures }) =>
          `${mark(paint, "failed")} ${line(id)} failed: ${reasonText({ reason, failures })}`,
      ),
    headline(state, paint),
    ...nextSteps(state, options),
  ].join("\n");
}

function headline(state: RunState, paint: Paint): string {
  const { status, reason, run } = state;
  const time = duration(elapsed(state));
  const words =
    status === "running" ? `has not ended, after ${time}` : `${status} ${status === "done" ? "in" : "after"} ${time}`;
  const why = reason ? `\n  ${excerpt(reason, "  ")}` : "";
  const head = `${mark(paint, status)} ${paint.bold(`Run ${run} ${tinted(paint, status, words)}`)}`;
  return `${[head, ...spending(state.usage)].join(" · ")}${why}`;
}

function nextSteps(state: RunState, options: Options): string[] {
  const { run, status } = state;
  if (status === "done") return [];
  if (status === "running") return [`Follow it with: ${command(["report", run, "--watch"], options)}`];
  const asking = status === "stopped" ? openApprovals(state).slice(0, 5) : [];
  if (asking.length === 0) return [`To go on, keeping the finished work: ${command(["resume", run], options)}`];
  return asking.flatMap(({ question, ...place }) => [
    `${line(labelOf(place))} asks: ${excerpt(question)}`,
    `Answer with: ${command(["resume", run, "--approve", labelOf(place)], options)} (or --reject)`,
  ]);
}

/** In a large run: the failures, then the costliest. */
function worthListing(tasks: TaskState[]): TaskState[] {
  if (tasks.length <= MOST_ROWS) return tasks;
  const failed = (task: TaskState) => Number(task.status === "failed");
  const before = (a: TaskState, b: TaskState) => failed(b) - failed(a) || dearerFirst(a.usage, b.usage);
  return tasks.toSorted(before).slice(0, ROWS_OF_A_LARGE_RUN);
}

const figures = (usage: Usage): string[] =>
  usage.calls || usage.cost_usd ? [grouped(usage.calls), compact(tokensOf(usage)), cost(usage.cost_usd)] : ["", "", ""];

function noteOn(task: TaskState): string {
  if (task.status !== "done") return task.reason ? `${task.status}: ${task.reason}` : task.status;
  return [
    task.kept && "kept",
    task.listed && counted(task.units.length, "item"),
    task.attempts > 1 && counted(task.attempts, "attempt"),
  ]
    .filter(Boolean)
    .join(", ");
}

function taskTable(state: RunState, paint: Paint, { width, brief }: Options & { width: number }): string[] {
  const added = ({ by }: TaskState) => Number(by === "review");
  const tasks = [...state.tasks.values()].sort((a, b) => added(a) - added(b));
  const shown = worthListing(tasks);
  const hidden = new Set(tasks);
  for (const task of shown) hidden.delete(task);

  const sums: [name: string, usage: Usage, note?: string][] = [];
  if (hidden.size > 0) {
    const statuses = new Map<string, number>();
    for (const { status } of hidden) statuses.set(status, (statuses.get(status) ?? 0) + 1);
    const note = [...statuses].map(([status, count]) => `${grouped(count)} ${status}`).join(", ");
    sums.push([`${grouped(hidden.size)} more`, sumUsage([...hidden].map(({ usage }) => usage)), note]);
  }
  if (state.dropped.size > 0) {
    const usage = sumUsage([...state.dropped.values()].map((task) => task.usage));
    sums.push(["(dropped)", usage, listed([...state.dropped.keys()], 3)]);
  }
  if (state.usageByRole.size > 0) sums.push(["(supervision)", sumUsage(state.usageByRole.values())]);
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
  const withNote = (row: string, note: string, tint: (text: string) => string, failures?: ItemFailure[]) => {
    if (!note) return row.trimEnd();
    const fits = head.length + 4 + note.length <= width && !note.includes("\n");
    return fits
      ? `${row}  ${tint(excerpt(note))}`
      : `${row.trimEnd()}\n    ${tint(reasonText({ reason: note, failures }))}`;
  };
  return [
    paint.dim(`  ${head}`),
    ...shown.map((task, index) =>
      withNote(
        `${mark(paint, task.status)} ${rows[index]}`,
        brief ? firstLine(noteOn(task)) : noteOn(task),
        task.status === "failed" ? paint.red : paint.dim,
        task.failures,
      ),
    ),
    ...sums.map(([, , note = ""], index) => withNote(`  ${rows[shown.length + index]}`, note, paint.dim)),
    "",
  ];
}
