import type { BatchRequest } from "../api/batch-session.ts";
import type { BatchState } from "../fanout/state.ts";
import { batchProgress, batchResult, batchSummary } from "../views/batch.ts";
import { line } from "../views/terminal.ts";
import type { RunFlags } from "./flags.ts";
import { abortOnSignals, EXIT_CODES } from "./follow.ts";
import { canRedraw, colorful, print, printJson, say, widthOf } from "./output.ts";
import { keepMemorySteady } from "./steady-memory.ts";
import { redactStrayOutputWith, surviveStrayErrors } from "./stray-output.ts";

export type BatchFlags = RunFlags & { wait?: boolean; limit?: number; queue?: string; batchApi?: boolean };

const REDRAW_EVERY_MS = 200;
const LOG_EVERY_MS = 5000;

type Hooks = Pick<BatchRequest, "signal" | "onStart" | "onSecrets">;

/** Runs a batch in this process, with its progress on standard error. */
export function withProgress<Ended>(
  { json, quiet }: BatchFlags,
  start: (hooks: Hooks) => Promise<Ended>,
): Promise<Ended> {
  const { stderr } = process;
  const redraw = (text: string) => stderr.write(`\r${text.slice(0, widthOf(stderr) - 1)}\u001b[K`);
  let timer: NodeJS.Timeout | undefined;
  surviveStrayErrors();

  function onStart(state: BatchState) {
    keepMemorySteady(state);
    // An evaluation's standard output is its table.
    if (!json && !state.manifest.evaluation) print(state.manifest.batch);
    for (const text of state.notices) say(`note: ${line(text)}`);
    if (quiet) return;
    if (canRedraw) timer = setInterval(() => redraw(batchProgress(state)), REDRAW_EVERY_MS);
    else timer = setInterval(() => say(batchProgress(state)), LOG_EVERY_MS);
  }
  return start({ signal: abortOnSignals().signal, onStart, onSecrets: redactStrayOutputWith }).finally(() => {
    clearInterval(timer);
    if (canRedraw && timer) redraw("");
  });
}

/** Says on standard error how a batch has ended. Returns the exit code. */
export function printBatchEnd(state: BatchState, { quiet, workspace }: BatchFlags): number {
  if (!quiet || state.status !== "done") say(batchSummary(state, { color: colorful, workspace }));
  else for (const text of state.rowNotices.values()) say(`note: ${line(text, 600)}`);
  return EXIT_CODES[state.status];
}

export async function followBatch(
  flags: BatchFlags,
  start: (hooks: Hooks) => Promise<BatchState | undefined>,
): Promise<number> {
  const state = await withProgress(flags, start);
  if (!state) return 0;
  const code = printBatchEnd(state, flags);
  if (flags.json) printJson(batchResult(state));
  return code;
}
