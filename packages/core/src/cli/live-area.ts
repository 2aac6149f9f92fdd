import cliTruncate from "cli-truncate";
import { createLogUpdate } from "log-update";
import stringWidth from "string-width";
import type { RunState } from "../journal/state.ts";
import { liveFrame } from "../views/live-frame.ts";
import { paintFor } from "../views/terminal.ts";
import { colorful } from "./output.ts";

/** The bottom of a terminal, drawn over and over. */
export interface LiveArea {
  draw(state: RunState): void;
  clear(): void;
  /** Draws the last frame again, after lines were written in its place. */
  restore(): void;
}

export function liveArea(terminal: NodeJS.WriteStream): LiveArea {
  const paint = paintFor(colorful);
  // A pseudo-terminal that was given no size says 0 by 0.
  const size = {
    get columns() {
      return terminal.columns || 80;
    },
    get rows() {
      return terminal.rows || 24;
    },
  };
  // The cursor is never hidden, so not even a killed run leaves a terminal without one.
  const update = createLogUpdate(Object.create(terminal, Object.getOwnPropertyDescriptors(size)), { showCursor: true });
  let lines: string[] = [];
  let drawnAt: number | undefined;

  /** A window that got narrower has wrapped the frame onto more rows than log-update remembers. */
  function clear() {
    if (drawnAt === undefined) return;
    update.clear();
    if (size.columns < drawnAt) {
      const rows = lines.reduce((sum, line) => sum + Math.max(1, Math.ceil(stringWidth(line) / size.columns)), 0);
      terminal.moveCursor(0, lines.length - rows);
      terminal.clearScreenDown();
    }
    drawnAt = undefined;
  }

  function put(frame: string[]) {
    if (drawnAt !== size.columns) clear();
    lines = frame;
    drawnAt = size.columns;
    update(frame.join("\n"));
  }

  return {
    draw: (state) => put(liveFrame(state, { width: size.columns - 1, height: size.rows - 1, now: Date.now(), paint })),
    clear,
    restore: () => put(lines.slice(1 - size.rows).map((line) => cliTruncate(line, size.columns - 1))),
  };
}
