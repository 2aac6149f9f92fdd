import type { StoredEvent } from "../journal/events.ts";
import type { RunState } from "../journal/state.ts";
import type { LazyEventFormatter, LazyText } from "../views/log-lines.ts";
import type { LiveArea } from "./live-area.ts";
import { say } from "./output.ts";

export interface Screen {
  show(event: StoredEvent, state: RunState): void;
  /** Writes the lines that are due and takes the live view down, until `release`. */
  hold(): void;
  release(): void;
}

const BATCH_MS = 50;
const FRAME_MS = 100;
/** Loading the live view takes about 50 ms, so a run shorter than this never loads it. */
const FIRST_FRAME_MS = 500;
/** The pause after a frame is at least this many times what the frame took. */
const PAUSE_FACTOR = 40;

/** Prints events' lines in batches, and under them the live view if `live`. Timers do the writing, so events stay cheap. */
export function openScreen(format: LazyEventFormatter, live: boolean): Screen {
  const due: LazyText[] = [];
  let latest: RunState | undefined;
  let area: LiveArea | undefined;
  let batch: NodeJS.Timeout | undefined;
  let frame: NodeJS.Timeout | undefined;
  let held = false;
  let previousFrameMs = 0;

  function flush() {
    clearTimeout(batch);
    batch = undefined;
    if (due.length === 0) return;
    area?.clear();
    say(
      due
        .splice(0)
        .map((text) => (typeof text === "string" ? text : text()))
        .join("\n"),
    );
    if (!held) area?.restore();
  }

  function drawIn(ms: number) {
    frame = setTimeout(async () => {
      const thisFrame = frame;
      const { liveArea } = await import("./live-area.ts");
      // `hold` may have cancelled this frame while the module loaded.
      if (frame !== thisFrame) return;
      area ??= liveArea(process.stderr);
      const began = performance.now();
      if (latest) area.draw(latest);
      // The lesser of two, so that one cold or unlucky frame doesn't freeze the view.
      const took = performance.now() - began;
      drawIn(Math.max(FRAME_MS, Math.min(took, previousFrameMs) * PAUSE_FACTOR));
      previousFrameMs = took;
    }, ms).unref();
  }

  if (live) drawIn(FIRST_FRAME_MS);
  return {
    show(event, state) {
      latest = state;
      const text = format(event, state);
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
      if (live) drawIn(FRAME_MS);
    },
  };
}
