/** A stretch of a source file. Lines and columns count from 1. */
export interface Place {
  file: string;
  line: number;
  column: number;
  length: number;
  /** The text of that line. */
  source: string;
}

/** A mistake in a spec, plan, input or set-up. */
export interface Diagnostic {
  message: string;
  fix?: string;
  place?: Place;
}

/** Thrown when work is refused before anything is spent on it. */
export class Refusal extends Error {
  readonly diagnostics: Diagnostic[];

  constructor(diagnostics: Diagnostic[]) {
    super(diagnostics.map(inOneLine).join("\n"));
    if (!this.message) throw new Error("work was refused with no reason");
    this.name = "Refusal";
    this.diagnostics = diagnostics;
  }
}

export function refuse(message: string, fix?: string): never {
  throw new Refusal([{ message, fix }]);
}

export function inOneLine({ place, message, fix }: Diagnostic): string {
  return `${place ? `${place.file}:${place.line}:${place.column}: ` : ""}${message}${fix ? ` (${fix})` : ""}`;
}

/** The message of whatever was thrown. */
export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** A system error's code, such as ENOENT. */
export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

/** An error of the operating system's, such as a missing file or a full disk. */
export const isSystemError = (error: unknown): error is Error => error instanceof Error && "syscall" in error;
