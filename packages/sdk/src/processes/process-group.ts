import { readdirSync } from "node:fs";
import { liveProcessStat } from "./process-stat.ts";

/** Where there are none, a process stands for its group. */
export const HAS_GROUPS = process.platform !== "win32";

const GRACE_MS = 2000;
const KILL_MS = 500;

// Every run loads the SDK, and most never need node:timers/promises.
const delay = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** Terminates, then kills. In a sandbox, `inner` leads the command's group, and outlives every process there. */
export async function endGroup(
  group: number,
  { inner, graceMs = GRACE_MS }: { inner?: number; graceMs?: number } = {},
): Promise<void> {
  const alive = () => (inner !== undefined && liveProcessStat(inner) !== undefined) || hasLiveMember(group);
  for (const [signal, target] of [["SIGTERM", inner ?? group] as const, ["SIGKILL", group] as const]) {
    if (!alive()) return;
    signalGroup(target, signal);
    const deadline = Date.now() + (signal === "SIGTERM" ? graceMs : KILL_MS);
    for (let wait = 1; alive() && Date.now() < deadline; wait = Math.min(wait * 2, 50)) await delay(wait);
  }
}

function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(HAS_GROUPS ? -group : group, signal);
  } catch {
    return false;
  }
}

/** A dead process takes signals until it is collected, which in a container may be never. */
function hasLiveMember(group: number): boolean {
  if (!signalGroup(group, 0)) return false;
  if (process.platform !== "linux") return true;
  return readdirSync("/proc").some((name) => Number(name) > 0 && liveProcessStat(Number(name))?.group === group);
}
