// With no `setup`, a writer that changed a lock file has installed something. Its ignored files go on to later tasks.

import { mkdirSync } from "node:fs";
import { memberAbove } from "../files/path-set.ts";
import { contentsOf } from "./disk-walk.ts";
import type { Holding } from "./holding.ts";
import { leftoversIn } from "./leftovers.ts";
import { copyFile, linkFile, mirror } from "./mirror.ts";
import { sourceOf } from "./outside.ts";

/** Puts the ignored folders that a checkout's commands touched, whole, into `target`. Returns their paths. */
export async function keepInstalled(holding: Holding, target: string): Promise<string[]> {
  const { folder, outside } = holding;
  const { withheld } = outside;
  const { roots, missing } = await leftoversIn(holding);
  const installed = new Set(roots);
  for (const path of outside.large) installed.delete(memberAbove(installed, path) ?? path);
  const from = (sourceFor: (path: string) => string | undefined) =>
    new Map([...installed].flatMap((path) => (sourceFor(path) ? [[path, sourceFor(path) as string]] : [])));

  mkdirSync(target, { recursive: true });
  if (!folder.underlay.isInFolder) {
    const own = await contentsOf(folder.placement.files, installed, { whole: true });
    const shadowed = new Set([...withheld, ...missing, ...own.files]);
    await mirror({ roots: from((path) => sourceOf(outside, path)), withheld: shadowed }, target, linkFile);
  }
  // A copy in the folder goes on to the next task, which could write to it. An overlay's own files are removed first.
  const place = folder.underlay.isInFolder ? copyFile : linkFile;
  await mirror({ roots: from(() => folder.placement.files), withheld }, target, place);
  return [...installed];
}
