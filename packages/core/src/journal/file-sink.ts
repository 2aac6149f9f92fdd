import { closeSync, fdatasync, fdatasyncSync, ftruncateSync, openSync, writeFileSync } from "node:fs";
import { isDiskFull } from "./disk-full.ts";
import type { Sink } from "./journal.ts";

/** How long a written line may wait before it is synced to the disk. */
const SYNC_MS = 500;
const MAX_BUFFER_CHARS = 1 << 22;

export interface FileSink extends Sink {
  /** Waits for the disk if `sync` is set, or if the file has been open for long enough to have been synced before. */
  close(options?: { sync?: boolean }): void;
}

/**
 * Appends lines to a file after its first `keep` bytes, a batch for each turn of the event loop, and syncs them in
 * the background. After a failed write it reports the error and writes no more, so that only the last line can be torn.
 */
export function openFileSink(file: string, keep: number, onError: (error: unknown) => void): FileSink {
  const descriptor = openSync(file, "a", 0o600);
  ftruncateSync(descriptor, keep);
  const openedAt = Date.now();
  let buffer = "";
  let scheduled = false;
  let open = true;
  let syncTimer: NodeJS.Timeout | undefined;

  function fail(error: unknown) {
    if (!open) return;
    open = false;
    onError(error);
  }

  /** Some file systems cannot sync at all, and that is no reason to stop. */
  function syncInBackground() {
    syncTimer = undefined;
    fdatasync(descriptor, (error) => isDiskFull(error) && fail(error));
  }

  function flush() {
    const lines = buffer;
    buffer = "";
    if (!lines || !open) return;
    try {
      writeFileSync(descriptor, lines);
      syncTimer ??= setTimeout(syncInBackground, SYNC_MS).unref();
    } catch (error) {
      fail(error);
    }
  }

  function flushScheduled() {
    scheduled = false;
    flush();
  }

  return {
    flush,
    append(line) {
      buffer += `${line}\n`;
      if (buffer.length > MAX_BUFFER_CHARS) flush();
      if (!scheduled) setImmediate(flushScheduled);
      scheduled = true;
    },
    close({ sync = Date.now() - openedAt > SYNC_MS * 2 } = {}) {
      flush();
      clearTimeout(syncTimer);
      try {
        if (sync && open) fdatasyncSync(descriptor);
      } catch (error) {
        if (isDiskFull(error)) fail(error);
      }
      open = false;
      closeSync(descriptor);
    },
  };
}
