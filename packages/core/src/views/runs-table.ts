import stringWidth from "string-width";
import type { RunState, Usage } from "../journal/state.ts";
import { tokensOf } from "../journal/usage.ts";
import { compact, cost, grouped } from "./format.ts";
import { columns, line, paintFor, tinted } from "./terminal.ts";

export interface RunRow {
  run: string;
  name: string;
  status: RunState["status"] | "unreadable";
  /** The tasks and items that `allow_failure` let the run go on without. */
  allowedFailures?: string[];
  startedAt: number;
  tasks?: number;
  usage?: Usage;
}

function localTime(at: number): string {
  const shifted = new Date(at - new Date(at).getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 16).replace("T", " ");
}

function statusText(status: RunRow["status"], [first, ...others]: string[] = []): string {
  if (status !== "done" || first === undefined) return status;
  return `done, ${line(first, 20)}${others.length ? ` and ${grouped(others.length)} more` : ""} failed`;
}

/** A narrow window loses the columns on the right, and never a run's id, status or name. */
export function runsTable(rows: RunRow[], { color, width }: { color: boolean; width: number }): string {
  const paint = paintFor(color);
  const [head = [], ...body] = columns(
    [
      ["Run", "Status", "Name", "Started", "Tasks", "Tokens", "Cost"],
      ...rows.map(({ run, status, allowedFailures, name, startedAt, tasks, usage }) => [
        line(run),
        statusText(status, allowedFailures),
        line(name, 32),
        startedAt ? localTime(startedAt) : "",
        tasks === undefined ? "" : grouped(tasks),
        usage ? compact(tokensOf(usage)) : "",
        usage ? cost(usage.cost_usd) : "",
      ]),
    ],
    "llllrrr",
    stringWidth,
  );
  while (head.length > 3 && head.join("  ").length > width) head.pop();
  return [
    paint.dim(head.join("  ").trimEnd()),
    ...rows.map(({ status }, index) => {
      const [run, word = "", ...rest] = body[index]?.slice(0, head.length) ?? [];
      return [run, tinted(paint, status === "unreadable" ? "failed" : status, word), ...rest].join("  ").trimEnd();
    }),
  ].join("\n");
}
