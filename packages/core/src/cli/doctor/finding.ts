import type { Diagnostic } from "../../diagnostics/diagnostic.ts";
import { hanging, type Paint } from "../../views/terminal.ts";

/** What one check found. A `problem` would stop a run; a `note` would not. */
export interface Finding extends Diagnostic {
  level: "ok" | "note" | "problem";
  /** A note that leaves open whether a run would work. */
  doubt?: boolean;
}

export const ok = (message: string): Finding => ({ level: "ok", message });
export const note = (message: string, fix?: string): Finding => ({ level: "note", message, fix });
export const problem = (message: string, fix?: string): Finding => ({ level: "problem", message, fix });

export function findingText({ level, message, fix }: Finding, paint: Paint): string {
  const mark = { ok: paint.green("✓"), note: paint.yellow("!"), problem: paint.red("✗") }[level];
  return `${mark} ${hanging(message)}${fix ? `\n  ${paint.cyan("fix:")} ${hanging(fix)}` : ""}`;
}
