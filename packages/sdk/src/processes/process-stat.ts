import { readFileSync } from "node:fs";

export interface ProcessStat {
  /** The id of its process group. */
  group: number;
  /** When it started, in clock ticks since boot. This tells it from a later process with the same id. */
  startTime: string;
}

/** What Linux says about a process. Returns nothing for one that has ended, or where there is no /proc. */
export function liveProcessStat(pid: number): ProcessStat | undefined {
  let stat: string;
  try {
    stat = readFileSync(`/proc/${pid}/stat`, "latin1");
  } catch {
    return undefined;
  }
  // The fields follow the command's name, which is in brackets and may itself hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  const [state, group, startTime] = [fields[0], fields[2], fields[19]];
  if (state === "Z" || state === "X" || startTime === undefined) return undefined;
  return { group: Number(group), startTime };
}
