import { format } from "node:util";
import { messageOf } from "../diagnostics/diagnostic.ts";
import { printable } from "../diagnostics/printable.ts";
import { createRedactor } from "../secrets/redactor.ts";
import { say } from "./output.ts";

let redact: ((text: string) => string) | undefined;

/** Until this is called, only the environment's secrets are redacted. */
export function redactStrayOutputWith(redactRunSecrets: (text: string) => string): void {
  redact = redactRunSecrets;
}

/** Sends what plugins and libraries log to standard error, as text, so that standard output holds only the result. */
export function catchStrayOutput(): void {
  for (const method of ["log", "info", "debug", "warn", "error"] as const) {
    console[method] = (...values) => {
      redact ??= createRedactor(process.env).redact;
      say(printable(redact(format(...values))));
    };
  }
}

/** What a plugin throws from a timer or a stray promise is no reason to lose the other tasks' work. */
export function surviveStrayErrors(): void {
  process.on("uncaughtException", (error) =>
    console.warn("%s", `warning: an error went unhandled: ${messageOf(error)}`),
  );
}
