// What the Action leaves for the job: outputs, files, the step summary and annotations.

import { randomUUID } from "node:crypto";
import { appendFileSync, existsSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import { stringifyJson } from "@wavework/sdk";
import { type Diagnostic, inOneLine, messageOf, Refusal } from "../../diagnostics/diagnostic.ts";
import { printable } from "../../diagnostics/printable.ts";
import { findRepository } from "../../files/repository.ts";
import { changesOf } from "../../journal/changes.ts";
import { resultOf } from "../../journal/result.ts";
import type { RunState } from "../../journal/state.ts";
import { refusalSummary, stepSummary } from "../../views/step-summary.ts";
import { excerpt } from "../../views/terminal.ts";
import report from "../commands/report.ts";
import { outputText } from "../follow.ts";
import { annotate } from "../output.ts";
import type { Annotation } from "../workflow-commands.ts";

/** A later step takes an output through its environment, where Linux allows one variable 128 KiB. */
const MOST_OUTPUT_BYTES = 100_000;
const CUT = "\n[cut here: the whole result is in the result file]";
/** GitHub shows no more errors than this for a step. */
const MOST_ANNOTATIONS = 10;

function append(variable: string, text: string): void {
  const file = process.env[variable];
  if (file) appendFileSync(file, text);
}

/** Sets the step's outputs. Setting one again replaces its value. */
export function setOutputs(outputs: Record<string, string>): void {
  const entries = Object.entries(outputs).map(([name, value]) => {
    const delimiter = randomUUID();
    return `${name}<<${delimiter}\n${value}\n${delimiter}\n`;
  });
  append("GITHUB_OUTPUT", entries.join(""));
}

function writeResult(result: object): string {
  const file = join(mkdtempSync(join(process.env.RUNNER_TEMP ?? tmpdir(), "wavework-result-")), "result.json");
  writeFileSync(file, `${stringifyJson(result, 2)}\n`);
  return file;
}

function asOutput(result: string): string {
  // An environment variable cannot hold a NUL.
  const text = result.replaceAll("\0", "\ufffd");
  if (Buffer.byteLength(text) <= MOST_OUTPUT_BYTES) return text;
  annotate({ level: "warning", message: "The result is too large for `output`, and was cut. Read `result-file`." });
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(MOST_OUTPUT_BYTES - CUT.length));
  return text.slice(0, read) + CUT;
}

/** How a run or an evaluation has ended. */
export interface Ending {
  run: string;
  status: string;
  /** What the job's log says, unless it is done. */
  error: string;
  text: string;
  result: object;
  summary: string;
  branch?: string;
}

/** The report comes last: it takes longest, and a cancelled job may not wait for it. */
export async function publish({ run, status, error, text, result, summary, branch = "" }: Ending, workspace: string) {
  const resultFile = writeResult(result);
  setOutputs({ status, run, output: asOutput(text), branch, "result-file": resultFile });
  append("GITHUB_STEP_SUMMARY", summary);
  if (status !== "done") annotate({ level: "error", message: error });

  const reportFile = join(dirname(resultFile), "report.html");
  await report(run, { workspace, output: reportFile });
  setOutputs({ "report-file": reportFile });
}

export function publishRun(state: RunState, workspace: string): Promise<void> {
  const { run, status, reason = "" } = state;
  const text = outputText(state);
  const error = `Run ${run} ${status}: ${excerpt(reason, "")}`;
  const { branch } = changesOf(state);
  return publish(
    { run, status, error, text, result: resultOf(state), summary: stepSummary(state, text), branch: branch ?? "" },
    workspace,
  );
}

/** Whatever `start` throws is left for the job too. */
export function publishingRefusal<Started>(start: () => Promise<Started>): Promise<Started> {
  return start().catch((error) => {
    publishRefusal(error instanceof Refusal ? error.diagnostics : [{ message: messageOf(error) }]);
    throw error;
  });
}

function publishRefusal(diagnostics: Diagnostic[]): void {
  const reason = diagnostics.map(inOneLine).join("\n");
  const result = { run: null, status: "failed", reason, output: null, diagnostics };
  setOutputs({ status: "failed", "result-file": writeResult(result) });
  append("GITHUB_STEP_SUMMARY", refusalSummary(diagnostics));
  for (const diagnostic of diagnostics.slice(0, MOST_ANNOTATIONS)) annotate(annotationOf(diagnostic));
}

function annotationOf(diagnostic: Diagnostic): Annotation {
  const { place, message, fix } = diagnostic;
  if (!place || !existsSync(place.file)) return { level: "error", message: printable(inOneLine(diagnostic)) };
  const file = resolve(place.file);
  const { line, column, length } = place;
  return {
    level: "error",
    message: printable(fix ? `${message}\nfix: ${fix}` : message),
    at: {
      file: relative(findRepository(dirname(file))?.top ?? ".", file),
      line,
      col: column,
      endColumn: column + length - 1,
    },
  };
}
