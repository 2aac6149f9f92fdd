import type { RunEvent } from "@wavework/sdk";
import type { RunState } from "../journal/state.ts";
import type { Narrator } from "../views/event-lines.ts";
import type { LiveArea } from "./live-area.ts";
import { say } from "./output.ts";

export interface Screen {
  show(event: RunEvent, state: RunState): void;
  /** Writes the lines that are due and takes the live view down, until `release`. */
  hold(): void;
  release(): void;
}

const BATCH_MS = 50;
const FRAME_MS = 100;
/** A run shorter than this never loads the live view. */
const FIRST_FRAME_MS = 250;
/** The pause after a frame is at least this many times what the frame took. */
const REST = 40;

/** Lines that stay, written in batches, and under them the live view if `live`. Events only mark what is due. */
export function openScreen(narrate: Narrator, live: boolean): Screen {
  const due: string[] = [];
  let latest: RunState | undefined;
  let area: LiveArea | undefined;
  let batch: NodeJS.Timeout | undefined;
  let frame: NodeJS.Timeout | undefined;
  let held = false;

  function flush() {
    clearTimeout(batch);
    batch = undefined;
    if (due.length === 0) return;
    area?.clear();
    say(due.splice(0).join("\n"));
    if (!held) area?.restore();
  }

  function drawIn(ms: number) {
    frame = setTimeout(async () => {
      const mine = frame;
      const { liveArea } = await import("./live-area.ts");
      if (frame !== mine) return;
      area ??= liveArea(process.stderr);
      const began = performance.now();
      if (latest) area.draw(latest);
      drawIn(Math.min(1000, Math.max(FRAME_MS, (performance.now() - began) * REST)));
    }, ms).unref();
  }

  if (live) drawIn(FIRST_FRAME_MS);
  return {
    show(event, state) {
      latest = state;
      const text = narrate(event, state);
      if (text === undefined) return;
      due.push(text);
      if (!held) batch ??= setTimeout(flush, BATCH_MS).unref();
    },
    hold() {
      held = true;
      clearTimeout(frame);
      frame = undefined;
      area?.clear();
      flush();
    },
    release() {
      held = false;
      if (due.length > 0) batch ??= setTimeout(flush, 0).unref();
      if (live) drawIn(0);
    },
  };
}
