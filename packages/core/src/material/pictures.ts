import { existsSync } from "node:fs";
import { MEGABYTE, readBytes } from "../files/disk.ts";
import type { Attachment } from "../journal/attachment.ts";
import { allAttempts } from "../journal/attempts.ts";
import type { Attempt, RunState } from "../journal/state.ts";
import { formatOfType } from "../spec/file-formats.ts";
import { storedFile } from "./store.ts";

const MOST_BYTES = { each: 2 * MEGABYTE, all: 10 * MEGABYTE };

function filesShownTo({ attached = [], turns }: Attempt): Attachment[] {
  const results = turns.flatMap((turn) => turn.results);
  return [...attached, ...results.flatMap((result) => result?.files ?? [])];
}

/** As many of the images that a run's models saw as a page has room for, as `data:` addresses by hash. `folder` is a real path. */
export function picturesOf(folder: string, state: RunState): Record<string, string> {
  const pictures: Record<string, string> = {};
  let room = MOST_BYTES.all;
  for (const [, attempt] of allAttempts(state)) {
    for (const { name, hash, bytes, mediaType } of filesShownTo(attempt)) {
      const isPicture = formatOfType(mediaType)?.kind === "image" && /^[0-9a-f]{64}$/.test(hash);
      if (!isPicture || hash in pictures || bytes > Math.min(room, MOST_BYTES.each)) continue;
      const file = storedFile(folder, hash, mediaType);
      if (!existsSync(file)) continue;
      pictures[hash] = `data:${mediaType};base64,${readBytes(file, name, MOST_BYTES.each).toString("base64")}`;
      room -= bytes;
    }
  }
  return pictures;
}
