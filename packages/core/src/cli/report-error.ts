import { Failure, Halted } from "../control/control.ts";
import { bugReport } from "../control/reason.ts";
import { isSystemError, Refusal } from "../diagnostics/diagnostic.ts";
import { printable } from "../diagnostics/printable.ts";
import { renderDiagnostics } from "../diagnostics/render.ts";
import { colorful, say } from "./output.ts";

/** Prints what ended a command, and returns the exit code. Only a bug of ours shows a stack. */
export function reportError(error: unknown): number {
  if (error instanceof Halted) {
    say(error.message);
    return 130;
  }
  if (error instanceof Refusal || error instanceof Failure || isSystemError(error)) {
    const diagnostics = error instanceof Refusal ? error.diagnostics : [{ message: error.message }];
    say(renderDiagnostics(diagnostics, { color: colorful }));
    return 2;
  }
  if (error instanceof RangeError && error.message === "Invalid string length") {
    const fix = "`wavework show RUN 'TASK[2]'` gives one item";
    say(renderDiagnostics([{ message: "there is too much to print at once: over 500 MB", fix }], { color: colorful }));
    return 1;
  }
  say(printable(bugReport(error)));
  return 1;
}
