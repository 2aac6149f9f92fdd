import type { ItemFailure, RunStatus, TaskStatus } from "@wavework/sdk";
import picocolors from "picocolors";
import { gist } from "../text/quote.ts";
import { plainText } from "./plain-text.ts";

export type Paint = ReturnType<typeof picocolors.createColors>;
export const paintFor = (color: boolean): Paint => picocolors.createColors(color);

const STATUS_STYLES = {
  done: { symbol: "✓", color: "green" },
  failed: { symbol: "✗", color: "red" },
  skipped: { symbol: "-", color: "dim" },
  pending: { symbol: "·", color: "dim" },
  running: { symbol: "●", color: "cyan" },
  stopped: { symbol: "■", color: "yellow" },
  interrupted: { symbol: "■", color: "yellow" },
} as const;
type Status = RunStatus | TaskStatus | "running";

export const tinted = (paint: Paint, status: Status, text: string): string => paint[STATUS_STYLES[status].color](text);
export const mark = (paint: Paint, status: Status): string => tinted(paint, status, STATUS_STYLES[status].symbol);

/** Untrusted text, safe to print on one line of at most `most` characters. */
export const line = (text: string, most = 300): string => gist(plainText(text.slice(0, most * 20)), most);

/** Untrusted text, safe to print. Its later lines are indented, so that none can pass for Wavework's own. */
export const hanging = (text: string, indent = "    "): string =>
  plainText(text).trimEnd().replaceAll("\n", `\n${indent}`);

/** As `hanging`, without the middle of a long text: a command's reason ends with its error. */
export function excerpt(text: string, indent?: string): string {
  const lines = text.trimEnd().split("\n");
  const short = (lines.length > 40 ? [...lines.slice(0, 2), "…", ...lines.slice(-36)] : lines).join("\n");
  return hanging(short.length > 2400 ? `${short.slice(0, 800)} … ${short.slice(-1500)}` : short, indent);
}

interface TaskFailure {
  reason?: string;
  failures?: ItemFailure[];
}

/** Why a task failed. A reason that lists several failed items is already short, so none of its lines is cut. */
export const reasonText = ({ reason = "", failures = [] }: TaskFailure): string =>
  failures.length > 1 ? hanging(reason) : excerpt(reason);

export const failedTaskLine = (id: string, failure: TaskFailure, paint: Paint): string =>
  `${mark(paint, "failed")} ${line(id)} failed: ${reasonText(failure)}`;

/** The first line of a reason that is given at more length elsewhere. */
export function firstLine(text: string): string {
  const [first = "", more] = text.trim().split("\n", 2);
  return more === undefined ? line(first) : `${line(first)} …`;
}

/** Pads plain cells so that they line up. `align` has an `l` or an `r` for each column. */
export function columns(rows: string[][], align: string, measure = (cell: string) => cell.length): string[][] {
  const widths = [...align].map((_, at) => rows.reduce((most, row) => Math.max(most, measure(row[at] ?? "")), 0));
  return rows.map((row) =>
    widths.map((width, at) => {
      const cell = row[at] ?? "";
      const gap = " ".repeat(width - measure(cell));
      return align[at] === "r" ? gap + cell : cell + gap;
    }),
  );
}
