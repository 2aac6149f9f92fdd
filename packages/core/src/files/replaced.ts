import { chmodSync, copyFileSync, existsSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Location } from "./locate.ts";
import { statOf } from "./real-path.ts";

/**
 * Copies a file that `content` is about to replace to `replaced/PATH` in a run's folder, or to `replaced-2/PATH` and
 * so on if it has been replaced before. Returns the copy's path, or nothing if there is nothing to lose.
 */
export function keepReplaced({ path, real }: Location, content: Buffer, folder: string): string | undefined {
  const size = statOf(real)?.size;
  if (!size || (size === content.length && readFileSync(real).equals(content))) return undefined;
  let copy = join(folder, "replaced", path);
  for (let time = 2; existsSync(copy); time++) copy = join(folder, `replaced-${time}`, path);
  mkdirSync(dirname(copy), { recursive: true, mode: 0o700 });
  // Half a copy must never pass for the file.
  const draft = join(folder, "replaced.tmp");
  copyFileSync(real, draft);
  chmodSync(draft, 0o600);
  renameSync(draft, copy);
  return copy;
}
