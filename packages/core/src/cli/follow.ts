import type { RunOptions } from "../api/options.ts";
import type { Watching } from "../api/start-run.ts";
import { createMutex } from "../control/mutex.ts";
import { resultOf } from "../journal/result.ts";
import type { RunState } from "../journal/state.ts";
import type { Repliers } from "../task/person.ts";
import { firstFew } from "../text/quote.ts";
import { asText } from "../views/value-text.ts";
import { printJson, printResult } from "./output.ts";
import { showProgress } from "./progress.ts";
import { keepRunsMemorySteady } from "./steady-memory.ts";
import { redactStrayOutputWith, surviveStrayErrors } from "./stray-output.ts";

export const EXIT_CODES = { done: 0, failed: 1, stopped: 3, interrupted: 130, running: 0 };

type Hooks = Watching & Pick<RunOptions, "signal" | "approve" | "answer">;

/** Aborts on SIGINT, SIGTERM or SIGHUP. A second one ends the process at once. */
export function abortOnSignals(): AbortController {
  const controller = new AbortController();
  const interrupt = () => (controller.signal.aborted ? process.exit(EXIT_CODES.interrupted) : controller.abort());
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, interrupt);
  return controller;
}

/** Shows a run as it goes, puts its questions to whoever is at the terminal, and prints its summary. */
export async function follow(
  { quiet, workspace }: { quiet?: boolean; workspace?: string },
  start: (hooks: Hooks) => Promise<RunState>,
): Promise<RunState> {
  const progress = await showProgress({ quiet, workspace });
  const controller = abortOnSignals();
  surviveStrayErrors();

  let latest: RunState | undefined;
  // Tasks may ask at the same time, but a terminal takes one question after another.
  const inTurn = createMutex();
  const withTerminal = <T>(ask: (terminal: typeof import("./ask-at-terminal.ts")) => Promise<T>) =>
    inTurn(() => progress.pause(async () => ask(await import("./ask-at-terminal.ts"))));
  const repliers: Repliers = {
    approve: (task, question, { sendsBack }) =>
      withTerminal(({ confirm }) => confirm(task, question + changesIn(latest), sendsBack, controller)),
    answer: (task, question, { schema }) =>
      withTerminal(({ getAnswer }) => getAnswer(task, question, schema, controller)),
  };

  const atTerminal = process.stderr.isTTY && process.stdin.isTTY;
  const state = await start({
    watch(event, state) {
      latest = state;
      keepRunsMemorySteady(event);
      progress.onEvent(event, state);
    },
    onStoredEvent: keepRunsMemorySteady,
    onSecrets: redactStrayOutputWith,
    signal: controller.signal,
    ...(atTerminal && repliers),
  });
  progress.finish(state);
  return state;
}

/** What someone who is asked to approve should look at. */
function changesIn(state?: RunState): string {
  const names = firstFew(state?.reviews.at(-1)?.files ?? [], 20);
  return names && `\n\nChanged: ${names}\nIn another terminal: wavework show ${state?.run} --diff`;
}

/** A run's result as text. */
export function outputText({ output, byTask }: RunState): string {
  if (output === undefined) return "";
  if (!byTask) return asText(output);
  const parts = Object.entries(output ?? {}).filter(([, value]) => value !== "");
  return parts.map(([id, value]) => `## ${id}\n\n${asText(value)}`).join("\n\n");
}

/** Prints a run's result, and returns its exit code. */
export function printRunResult(state: RunState, { json }: { json?: boolean }): number {
  if (json) printJson(resultOf(state));
  else {
    const text = outputText(state);
    if (text) printResult(text);
  }
  return EXIT_CODES[state.status];
}
