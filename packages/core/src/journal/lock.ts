import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { codeOf, refuse } from "../diagnostics/diagnostic.ts";

// Each owner creates the next of lock.1, lock.2… and none is ever removed. Of two processes that
// both find the last owner dead, only one can create the next file, so there is no race to take over.

const RELEASED = "released";
const WRITING_MS = 2000;

/** Takes a folder for this process, or refuses. Gives the function that lets it go. */
export function lockFolder(folder: string): () => void {
  const last = lastLock(folder);
  const owner = ownerOf(folder, last);
  const busy = (pid?: number): never =>
    refuse(
      `${basename(folder)} is in use by another process${pid ? ` (${pid})` : ""}`,
      "wait for it to end, or stop it",
    );
  if (owner !== undefined) busy(owner);
  const file = join(folder, `lock.${last + 1}`);
  try {
    writeFileSync(file, `${process.pid} ${startOf(process.pid) ?? ""}`, { flag: "wx", mode: 0o600 });
  } catch (error) {
    if (codeOf(error) === "EEXIST") busy();
    throw error;
  }
  // Overwriting in place needs no new block, so it works on a full disk.
  return () => writeFileSync(file, RELEASED, { flag: "r+" });
}

/** The id of the live process that holds a folder: 0 if it has not yet written it. */
export function ownerOf(folder: string, last = lastLock(folder)): number | undefined {
  if (!last) return undefined;
  const file = join(folder, `lock.${last}`);
  const text = readFileSync(file, "utf8");
  if (text.startsWith(RELEASED)) return undefined;
  if (!text) return Date.now() - statSync(file).mtimeMs < WRITING_MS ? 0 : undefined;
  const [id, start] = text.split(" ");
  const pid = Number(id);
  return (start ? startOf(pid) === start : answers(pid)) ? pid : undefined;
}

function lastLock(folder: string): number {
  return Math.max(0, ...readdirSync(folder).map((name) => Number(/^lock\.(\d+)$/.exec(name)?.[1] ?? 0)));
}

/** When a live process started, where the system says: this tells it from a later one with the same id. */
function startOf(pid: number): string | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return fields[0] === "Z" ? undefined : fields[19];
  } catch {
    return undefined;
  }
}

function answers(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}
