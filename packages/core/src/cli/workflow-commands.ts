// How a GitHub runner reads a step's output. It splits both streams into lines at CR and LF. It obeys `::command` after
// any white space at the start of a line, and `##[command]` anywhere in one.

const COMMAND = /(?<=^|[\r\n])(?:[^\S\r\n]|\u0085)*:(?=:)|##(?=\[)/g;

export const hasWorkflowCommand = (text: string): boolean => text.search(COMMAND) >= 0;

/** Breaks each command's marker with a space. The runner's comparison of text would skip an invisible character. */
export const breakCommands = (text: string): string => text.replace(COMMAND, "$& ");

/** Two lines that turn commands off and on again. */
export function commandFence(): [opening: string, closing: string] {
  const token = crypto.randomUUID();
  return [`::stop-commands::${token}\n`, `::${token}::\n`];
}

/** Whole lines, unchanged, inside a fence. */
export const fenceCommands = (lines: string): string => commandFence().join(lines);

export interface Annotation {
  level: "error" | "warning";
  message: string;
  /** `file` is relative to its repository. */
  at?: { file: string; line: number; col: number; endColumn: number };
}

export function annotationLine({ level, message, at }: Annotation): string {
  const properties = Object.entries({ title: "Wavework", ...at }).map(
    ([name, value]) => `${name}=${String(value).replace(/[%\r\n:,]/g, encodeURIComponent)}`,
  );
  return `::${level} ${properties.join(",")}::${message.replace(/[%\r\n]/g, encodeURIComponent)}\n`;
}
