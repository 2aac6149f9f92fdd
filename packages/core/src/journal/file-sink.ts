import { closeSync, ftruncateSync, openSync, writeFileSync } from "node:fs";
import type { Sink } from "./journal.ts";

/**
 * Appends lines to a file after its first `keep` bytes, a batch for each turn of the event loop.
 * After a failed write it reports the error and writes no more, so that only the last line can be torn.
 */
export function openFileSink(file: string, keep: number, onError: (error: unknown) => void): Sink & { close(): void } {
  const descriptor = openSync(file, "a", 0o600);
  ftruncateSync(descriptor, keep);
  let waiting = "";
  let scheduled = false;
  let open = true;

  function flush() {
    const lines = waiting;
    waiting = "";
    if (!lines || !open) return;
    try {
      writeFileSync(descriptor, lines);
    } catch (error) {
      open = false;
      onError(error);
    }
  }

  function flushScheduled() {
    scheduled = false;
    flush();
  }

  return {
    flush,
    append(line) {
      waiting += `${line}\n`;
      if (!scheduled) setImmediate(flushScheduled);
      scheduled = true;
    },
    close() {
      flush();
      open = false;
      closeSync(descriptor);
    },
  };
}
