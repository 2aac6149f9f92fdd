import { printable } from "../diagnostics/printable.ts";
import { waitingOf } from "../journal/result.ts";
import type { RunState, Usage } from "../journal/state.ts";
import { isTakenBack } from "../journal/trees.ts";
import { allowedFailures } from "./allowed-failures.ts";
import type { ChangeLine } from "./changes.ts";
import { changeLines } from "./changes.ts";
import { counted, duration, listed, spending } from "./format.ts";
import { roundsOf, waitsOf } from "./rounds.ts";
import { shellWord } from "./shell-word.ts";
import { taskTable } from "./task-table.ts";
import { excerpt, failedTaskLine, hanging, line, mark, type Paint, paintFor, tinted } from "./terminal.ts";
import { eagerSaving } from "./timing.ts";
import { caveatOn, elapsed, supervisionShare } from "./work.ts";

const MOST_NOTICES = 10;

interface Options {
  color: boolean;
  /** The `--workspace` that was given, which the next command needs too. */
  workspace?: string;
  /** Notices and failed tasks' reasons were just printed. A line of each reason is enough. */
  brief?: boolean;
}

/** A command to copy. */
export function command(words: string[], { color, workspace = "." }: Options): string {
  const all = ["wavework", ...words, ...(workspace === "." ? [] : ["--workspace", workspace])];
  return paintFor(color).cyan(printable(all.map(shellWord).join(" ")));
}

/** How a run ended, what each task took, and what to do next. */
export function summary(state: RunState, options: Options & { width: number }): string {
  const paint = paintFor(options.color);
  const caveat = caveatOn(state);
  const saving = eagerSaving(state);
  const supervision = supervisionShare(state);
  return [
    ...taskTable(state, paint, options),
    headline(state, paint),
    state.sessions.length > 1 && sessionSpending(state.sessions.at(-1)?.usage),
    supervision && `Supervision took ${supervision} of the tokens.`,
    caveat && paint.yellow(caveat),
    state.lost.tokens > 0 && `Calls that were cut off may have cost about ${counted(state.lost.tokens, "more token")}.`,
    saving && `Tasks waited at barriers: --schedule eager would have saved about ${duration(saving)}.`,
    ...roundsOf(state),
    ...allowedFailures(state).map(paint.yellow),
    ...changesSummary(state, options),
    ...replacedFiles(state),
    ...(options.brief ? [] : noticeLines(state).map((text) => `${paint.yellow("Note:")} ${text}`)),
    ...nextSteps(state, options),
  ]
    .filter((each) => typeof each === "string")
    .join("\n");
}

const withCommand = (each: ChangeLine, options: Options): string =>
  line(each.text, 700) + (each.command ? ` ${command(each.command, options)}` : "");

const changesSummary = (state: RunState, options: Options): string[] =>
  changeLines(state).map((each) => withCommand(each, options));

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
  return more > 0 ? [...shown, `--json and the report have ${counted(more, "more note")}`] : shown;
}

/** Why a run is not done, and how to go on. It is printed even with --quiet. */
export function shortSummary(state: RunState, options: Options): string {
  const paint = paintFor(options.color);
  const failed = [...state.tasks.values()].filter(({ status }) => status === "failed");
  return [
    ...failed.slice(0, 5).map((task) => failedTaskLine(task.id, task, paint)),
    headline(state, paint),
    ...changesSummary(state, options),
    ...nextSteps(state, options),
  ].join("\n");
}

function headline(state: RunState, paint: Paint): string {
  const { status, reason, run } = state;
  const time = duration(elapsed(state));
  const ended = status === "done" ? `done in ${time}` : `${status} after ${time}`;
  const words = status === "running" ? `has not ended, after ${time}` : ended;
  const why = reason ? `\n  ${excerpt(reason, "  ")}` : "";
  const head = `${mark(paint, status)} ${paint.bold(`Run ${run} ${tinted(paint, status, words)}`)}`;
  return `${[head, ...spending(state.usage)].join(" · ")}${why}`;
}

function nextSteps(state: RunState, options: Options): string[] {
  const { run, status } = state;
  if (!canGoOn(state)) return [];
  const asking = waitsOf(state).flatMap(({ task, question, replies }) => [
    `${line(task)} asks: ${excerpt(question)}`,
    ...(excerpt(question) === hanging(question) ? [] : [`Read all of it: ${command(["show", run, task], options)}`]),
    ...(status === "running" ? [] : replies).map((reply) => withCommand(reply, options)),
  ]);
  const more = waitingOf(state).length - waitsOf(state).length;
  if (more) asking.push(`${counted(more, "more question")} can be read with --json.`);
  if (status === "running") return [...asking, `Follow it with: ${command(["report", run, "--watch"], options)}`];
  return asking.length ? asking : [withCommand(resumeLine(state), options)];
}

export const canGoOn = ({ status, trees }: RunState): boolean => status !== "done" && !(trees && isTakenBack(trees));

export const resumeLine = ({ run }: RunState): ChangeLine => ({
  text: "To go on, keeping the finished work:",
  command: ["resume", run],
});
