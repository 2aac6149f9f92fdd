import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { liveProcessStat } from "@wavework/sdk";
import { codeOf, refuse } from "../diagnostics/diagnostic.ts";

// Each owner creates the next of lock.1, lock.2… and none is ever removed. Of two processes that
// both find the last owner dead, only one can create the next file, so there is no race to take over.

const RELEASED = "released";
const WRITING_MS = 2000;

/** Locks a folder for this process, or refuses. Returns a function that releases the lock. */
export function lockFolder(folder: string): () => void {
  const last = lastLock(folder);
  const owner = ownerOf(folder, last);
  const refuseBusy = (pid?: number): never =>
    refuse(
      `${basename(folder)} is in use by another process${pid ? ` (${pid})` : ""}`,
      "wait for it to end, or stop it",
    );
  if (owner !== undefined) refuseBusy(owner);
  const file = join(folder, `lock.${last + 1}`);
  try {
    writeFileSync(file, `${process.pid} ${startTimeOf(process.pid) ?? ""}`, { flag: "wx", mode: 0o600 });
  } catch (error) {
    if (codeOf(error) === "EEXIST") refuseBusy();
    throw error;
  }
  // Overwriting in place needs no new block, so it works on a full disk.
  return () => writeFileSync(file, RELEASED, { flag: "r+" });
}

/** Returns the id of the live process that holds a folder's lock, or 0 if the id is still being written. */
export function ownerOf(folder: string, last = lastLock(folder)): number | undefined {
  if (!last) return undefined;
  const file = join(folder, `lock.${last}`);
  const text = readFileSync(file, "utf8");
  if (text.startsWith(RELEASED)) return undefined;
  if (!text) return Date.now() - statSync(file).mtimeMs < WRITING_MS ? 0 : undefined;
  const [id, start] = text.split(" ");
  const pid = Number(id);
  const isAlive = start ? startTimeOf(pid) === start : processExists(pid);
  return isAlive ? pid : undefined;
}

function lastLock(folder: string): number {
  return Math.max(0, ...readdirSync(folder).map((name) => Number(/^lock\.(\d+)$/.exec(name)?.[1] ?? 0)));
}

const startTimeOf = (pid: number): string | undefined => liveProcessStat(pid)?.startTime;

function processExists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}
