import { fstatSync } from "node:fs";
import { stringifyJson } from "@wavework/sdk";
import { printable } from "../diagnostics/printable.ts";
import { type Annotation, annotationLine, defused, fenced, holdsCommand } from "./workflow-commands.ts";

const { env, stderr, stdout } = process;

/** Whether standard error takes colour. */
export const colorful = !env.NO_COLOR && (Boolean(env.FORCE_COLOR) || (stderr.isTTY === true && env.TERM !== "dumb"));

/** The width to lay text out for. */
export const widthOf = (stream: NodeJS.WriteStream): number => (stream.isTTY && stream.columns) || 100;

// A reader such as `head` may leave early. The run and its journal go on.
for (const stream of [stdout, stderr]) stream.on("error", () => {});

/**
 * A GitHub runner reads the two streams in no fixed order, so only one may use a fence. Results must stay exact, so
 * they get it, unless they go to a file and not to the log.
 */
function write(stream: NodeJS.WriteStream, text: string): void {
  const lines = text.endsWith("\n") ? text : `${text}\n`;
  if (!env.GITHUB_ACTIONS || !holdsCommand(lines)) stream.write(lines);
  else if (stream === stderr) stream.write(defused(lines));
  else stream.write(fstatSync(stdout.fd).isFile() ? lines : fenced(lines));
}

/** On the stream of the fences, so that a runner never reads it inside one. */
export const annotate = (annotation: Annotation): void => void stdout.write(annotationLine(annotation));

/** Progress and diagnostics: lines for standard error. */
export const say = (text: string): void => write(stderr, text);

/** A command's own, already printable, lines for standard output. */
export const print = (text: string): void => write(stdout, text);

/** Text from a model or a file, for standard output: exact when piped, and harmless on a terminal. */
export const printResult = (text: string): void => print(stdout.isTTY ? printable(text) : text);

/** Waits for a slow reader of standard output to catch up. */
export const readerHasLeft = (): Promise<boolean> =>
  new Promise((answer) => stdout.write("", (error) => answer(Boolean(error))));

/** The escapes leave the value the same, and the text harmless to a terminal or a runner. */
export function printJson(value: unknown): void {
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  print(stringifyJson(value, 2).replace(/[\u007f-\u009f\u2028-\u202e\u2066-\u2069]|#(?=#\[)/g, escaped));
}
