import { fstatSync } from "node:fs";
import { Writable } from "node:stream";
import { finished } from "node:stream/promises";
import { stringifyJson } from "@wavework/sdk";
import { printable } from "../diagnostics/printable.ts";
import {
  type Annotation,
  annotationLine,
  breakCommands,
  commandFence,
  fenceCommands,
  hasWorkflowCommand,
} from "./workflow-commands.ts";

const { env, stderr, stdout } = process;

/** Whether standard error takes colour. */
export const colorful = !env.NO_COLOR && (Boolean(env.FORCE_COLOR) || (stderr.isTTY === true && env.TERM !== "dumb"));

/** Whether standard output takes colour. */
export const colorfulStdout = colorful && stdout.isTTY === true;

/** Whether standard error can be drawn over. A CI log keeps every frame, even where the job has a terminal. */
export const canRedraw = stderr.isTTY === true && env.TERM !== "dumb" && !env.CI && !env.GITHUB_ACTIONS;

/** The width to lay text out for. */
export const widthOf = (stream: NodeJS.WriteStream): number => (stream.isTTY && stream.columns) || 100;

// A reader such as `head` may leave early. The run and its journal go on.
for (const stream of [stdout, stderr]) stream.on("error", () => {});

/**
 * Writes whole lines, in which a GitHub runner will obey no workflow command. A fence keeps the text exact, but the
 * runner reads the two streams in no fixed order, so only one stream can use fences. That is standard output, which
 * carries results. It needs none when it goes to a file and not to the log.
 */
function write(stream: NodeJS.WriteStream, text: string): void {
  const lines = text.endsWith("\n") ? text : `${text}\n`;
  if (!env.GITHUB_ACTIONS || !hasWorkflowCommand(lines)) stream.write(lines);
  else if (stream === stderr) stream.write(breakCommands(lines));
  else stream.write(fstatSync(stdout.fd).isFile() ? lines : fenceCommands(lines));
}

/** Annotations share standard output with the fences, so that a runner never reads one inside a fence. */
export const annotate = (annotation: Annotation): void => void stdout.write(annotationLine(annotation));

/** Progress and diagnostics: lines for standard error. */
export const say = (text: string): void => write(stderr, text);

/** A command's own, already printable, lines for standard output. */
export const print = (text: string): void => write(stdout, text);

/** Text from a model or a file, for standard output: exact when piped, and harmless on a terminal. */
export const printResult = (text: string): void => print(stdout.isTTY ? printable(text) : text);

/** For bytes of any amount, into a pipe or a file. They cannot be searched first, so a runner's log gets a fence anyway. */
export async function streamResult(write: (output: Writable) => Promise<void>): Promise<void> {
  const [opening, closing] = env.GITHUB_ACTIONS && !fstatSync(stdout.fd).isFile() ? commandFence() : ["", ""];
  // A reader that has left must not leave the writer waiting.
  const output = new Writable({ write: (chunk, _, done) => void stdout.write(chunk, () => done()) });
  stdout.write(opening);
  await write(output);
  await finished(output.end());
  stdout.write(closing);
}

/** Waits for a slow reader of standard output to catch up. Returns true if the reader has closed the pipe. */
export const readerHasLeft = (): Promise<boolean> =>
  new Promise((answer) => stdout.write("", (error) => answer(Boolean(error))));

/** The escapes leave the value the same, and the text harmless to a terminal or a runner. */
export function printJson(value: unknown): void {
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  print(stringifyJson(value, 2).replace(/[\u007f-\u009f\u2028-\u202e\u2066-\u2069]|#(?=#\[)/g, escaped));
}
