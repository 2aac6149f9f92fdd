import { statSync, writeFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";

function touch(file: string): number {
  writeFileSync(file, "x");
  return statSync(file).ctimeMs;
}

/**
 * Writes a file that is older than every later change. A file system's clock moves in steps, so this waits for the
 * next step, and returns its time.
 */
export async function setStamp(stamp: string): Promise<number> {
  const stampedAt = touch(stamp);
  for (;;) {
    const now = touch(`${stamp}-after`);
    if (now > stampedAt) return now;
    await delay(1);
  }
}
