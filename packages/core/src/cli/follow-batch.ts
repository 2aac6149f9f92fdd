import type { BatchRequest } from "../api/batch.ts";
import type { BatchState } from "../fanout/state.ts";
import { batchProgress, batchResult, batchSummary } from "../views/batch.ts";
import { line } from "../views/terminal.ts";
import type { RunFlags } from "./flags.ts";
import { EXIT_CODES, interruption } from "./follow.ts";
import { colorful, print, printJson, say, widthOf } from "./output.ts";
import { keepMemorySteady } from "./steady-memory.ts";
import { redactStrayOutputWith, surviveStrayErrors } from "./stray-output.ts";

export type BatchFlags = RunFlags & { wait?: boolean; queue?: string };

const EVERY_MS = { terminal: 200, log: 5000 };

/** Runs a batch in this process, with its progress on standard error. Gives the exit code. */
export async function followBatch(
  { json, quiet, workspace }: BatchFlags,
  start: (hooks: Pick<BatchRequest, "signal" | "onStart" | "onSecrets">) => Promise<BatchState | undefined>,
): Promise<number> {
  const { stderr, env } = process;
  const live = stderr.isTTY && env.TERM !== "dumb" && !env.CI && !env.GITHUB_ACTIONS;
  const redraw = (text: string) => stderr.write(`\r${text.slice(0, widthOf(stderr) - 1)}\u001b[K`);
  let timer: NodeJS.Timeout | undefined;
  surviveStrayErrors();

  function onStart(state: BatchState) {
    keepMemorySteady(state);
    if (!json) print(state.manifest.batch);
    for (const text of state.notices) say(`note: ${line(text)}`);
    if (!quiet)
      timer = setInterval(() => (live ? redraw : say)(batchProgress(state)), EVERY_MS[live ? "terminal" : "log"]);
  }
  const state = await start({ signal: interruption().signal, onStart, onSecrets: redactStrayOutputWith }).finally(
    () => {
      clearInterval(timer);
      if (live && timer) redraw("");
    },
  );
  if (!state) return 0;
  if (!quiet || state.status !== "done") say(batchSummary(state, { color: colorful, workspace }));
  else for (const text of state.rowNotices.values()) say(`note: ${line(text, 600)}`);
  if (json) printJson(batchResult(state));
  return EXIT_CODES[state.status];
}
