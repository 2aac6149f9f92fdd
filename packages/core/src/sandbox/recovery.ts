// Undoing a command's changes to what is protected, when the runner died before it could.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { refuse } from "../diagnostics/diagnostic.ts";
import { surveyor } from "./survey.ts";
import { type Baseline, undo } from "./undo.ts";

/** The watchdog gives the commands a second to end, and then has to start Node. */
const WATCHDOG_MS = 5000;

/** This file exists from when a run's commands begin until their changes have been undone. */
export const baselineFileOf = (folder: string): string => join(folder, "protected.json");

/** Returns what it restored. A baseline that was taken in another place than `root` is dropped. */
export function recover(root: string, folder: string): string[] {
  const baseline = JSON.parse(readFileSync(baselineFileOf(folder), "utf8")) as Baseline;
  const undone = baseline.root === root ? undo(baseline, surveyor(root)) : [];
  rmSync(baselineFileOf(folder), { force: true });
  return undone;
}

/**
 * Must come before a resume loads the spec, or it could run a config that a command left. It waits for the watchdog,
 * and stands in for one that died with the runner. A change undone so late may be the user's, so it stops and says so.
 */
export async function awaitRecovery(root: string, folder: string, waitMs = WATCHDOG_MS): Promise<void> {
  const pending = () => existsSync(baselineFileOf(folder));
  for (const deadline = Date.now() + waitMs; pending() && Date.now() < deadline; ) await delay(25);
  const undone = pending() ? recover(root, folder) : [];
  if (undone.length === 0) return;
  refuse(
    `the run was killed during a command, and protected files have changed since it began: ${undone.join("; ")}`,
    `resume again. If a change was your own, take it from ${join(folder, "undone")}`,
  );
}
