// A full disk is not a task's fault, and no retry can fix it. The run stops, and can be resumed.
import { statfsSync } from "node:fs";
import type { ExecResult } from "@wavework/sdk";
import type { Control } from "../control/control.ts";
import { messageOf } from "../diagnostics/diagnostic.ts";
import { isDiskFull } from "../journal/disk-full.ts";

/** With less room than this, no command can be expected to work. */
const NO_ROOM_BYTES = 64 * 1024;
/** A command that ran out of room may have removed what it had written. */
const LITTLE_ROOM_BYTES = 64 * 1024 * 1024;
const SAYS_FULL = /No space left on device|ENOSPC|Disk quota exceeded|EDQUOT/;

function ranOutOfRoom({ code, stdout, stderr }: ExecResult, root: string): boolean {
  const saysFull = SAYS_FULL.test(stderr) || (code !== 0 && SAYS_FULL.test(stdout));
  return (code !== 0 || saysFull) && roomAt(root) < (saysFull ? LITTLE_ROOM_BYTES : NO_ROOM_BYTES);
}

/** The free bytes on a folder's disk. */
export function roomAt(folder: string): number {
  const { blocks, bavail, bsize } = statfsSync(folder);
  // Some file systems report no size at all.
  return blocks > 0 ? bavail * bsize : Number.POSITIVE_INFINITY;
}

/** For a program that says it could not write, and may not say why. */
export const failedForRoom = (stderr: string, folder: string): boolean =>
  SAYS_FULL.test(stderr) || (/unable to write|out of diskspace/i.test(stderr) && roomAt(folder) < LITTLE_ROOM_BYTES);

const stop = (control: Control, cause: string) => control.halt("stopped", `${cause}. Free some space, then resume`);

/** Returns a handler for errors that halts the run if the disk is full, and throws any other error on. */
export function haltIfFull(control: Control): (error: unknown) => never {
  return (error) => {
    throw isDiskFull(error) ? stop(control, messageOf(error)) : error;
  };
}

/** Waits for a command that works in `folder`, and halts the run if it failed on a full disk. */
export async function unlessDiskFills(
  control: Control,
  folder: string,
  command: Promise<ExecResult>,
): Promise<ExecResult> {
  const result = await command.catch(haltIfFull(control));
  if (ranOutOfRoom(result, folder)) throw stop(control, "a command failed, and its disk is full");
  return result;
}
