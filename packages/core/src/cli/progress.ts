import type { RunEvent } from "@wavework/sdk";
import type { RunState } from "../journal/state.ts";
import { fullLog, type Narrator, warnings } from "../views/event-lines.ts";
import { shortSummary, summary } from "../views/summary.ts";
import { paintFor } from "../views/terminal.ts";
import { colorful, say } from "./output.ts";

export interface Progress {
  /** `state` already includes the event. */
  onEvent(event: RunEvent, state: RunState): void;
  /** Keeps off the screen while a person is asked something. */
  pause<T>(during: () => Promise<T>): Promise<T>;
  /** Prints the closing summary. */
  finish(state: RunState): void;
}

/** Where progress is drawn. */
export interface Screen {
  show(event: RunEvent, state: RunState): void;
  /** Writes what is due, then nothing more until `release`. */
  hold(): void;
  release(): void;
}

const BATCH_MS = 50;

/** Shows a run on standard error: a live view on a terminal, and plain lines elsewhere. */
export async function showProgress({ quiet }: { quiet?: boolean }): Promise<Progress> {
  const paint = paintFor(colorful);
  const screen = plainLines(quiet ? warnings(paint) : fullLog(paint));
  process.once("exit", screen.hold);
  let pauses = 0;
  return {
    onEvent: screen.show,
    async pause(during) {
      if (pauses++ === 0) screen.hold();
      try {
        return await during();
      } finally {
        if (--pauses === 0) screen.release();
      }
    },
    finish(state) {
      screen.hold();
      process.off("exit", screen.hold);
      if (!quiet) say(`\n${summary(state, { color: colorful, width: process.stderr.columns || 100 })}`);
      else if (state.status !== "done") say(shortSummary(state, { color: colorful }));
    },
  };
}

/** Lines are written in batches, since a write for each would slow a large run. */
function plainLines(narrate: Narrator): Screen {
  const due: string[] = [];
  let timer: NodeJS.Timeout | undefined;
  let held = false;
  function flush() {
    clearTimeout(timer);
    timer = undefined;
    if (due.length > 0) say(due.splice(0).join("\n"));
  }
  return {
    show(event, state) {
      const text = narrate(event, state);
      if (text === undefined) return;
      due.push(text);
      if (!held) timer ??= setTimeout(flush, BATCH_MS).unref();
    },
    hold() {
      held = true;
      flush();
    },
    release() {
      held = false;
      flush();
    },
  };
}
