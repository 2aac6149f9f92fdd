import type { ItemFailure, RunStatus, TaskStatus } from "@wavework/sdk";
import picocolors from "picocolors";
import { printable } from "../diagnostics/printable.ts";
import { gist } from "../text/quote.ts";

export type Paint = ReturnType<typeof picocolors.createColors>;
export const paintFor = (color: boolean): Paint => picocolors.createColors(color);

const LOOKS = {
  done: ["✓", "green"],
  failed: ["✗", "red"],
  skipped: ["-", "dim"],
  pending: ["·", "dim"],
  running: ["●", "cyan"],
  stopped: ["■", "yellow"],
  interrupted: ["■", "yellow"],
} as const;
type Status = RunStatus | TaskStatus | "running";

export const tinted = (paint: Paint, status: Status, text: string): string => paint[LOOKS[status][1]](text);
export const mark = (paint: Paint, status: Status): string => tinted(paint, status, LOOKS[status][0]);

/** Outside text, safe to print on one line of at most `most` characters. */
export const line = (text: string, most = 300): string => gist(printable(text.slice(0, most * 20)), most);

/** Outside text, safe to print. Its later lines are indented, so that none can pass for a line of ours. */
export const hanging = (text: string, indent = "    "): string =>
  printable(text).trimEnd().replaceAll("\n", `\n${indent}`);

/** As `hanging`, without the middle of a long text: a command's reason ends with its error. */
export function excerpt(text: string, indent?: string): string {
  const lines = text.trimEnd().split("\n");
  const short = (lines.length > 40 ? [...lines.slice(0, 2), "…", ...lines.slice(-36)] : lines).join("\n");
  return hanging(short.length > 2400 ? `${short.slice(0, 800)} … ${short.slice(-1500)}` : short, indent);
}

/** A task's reason. One that has a line for each of several failed items is already short, and loses none of them. */
export const reasonText = ({ reason = "", failures = [] }: { reason?: string; failures?: ItemFailure[] }): string =>
  failures.length > 1 ? hanging(reason) : excerpt(reason);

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
