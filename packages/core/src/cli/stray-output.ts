import { format } from "node:util";
import { printable } from "../diagnostics/printable.ts";
import { say } from "./output.ts";

/** Sends what plugins and libraries log to standard error, as text, so that standard output holds only the result. */
export function catchStrayOutput(): void {
  for (const method of ["log", "info", "debug", "warn", "error"] as const) {
    console[method] = (...values) => say(printable(format(...values)));
  }
}
