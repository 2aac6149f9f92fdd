import { constants, readFileSync, readlinkSync, type Stats } from "node:fs";
import { basename } from "node:path";
import { digestOf, MEGABYTE } from "./disk.ts";
import { onDisk } from "./listing.ts";
import { isEnvFile } from "./protected-names.ts";
import { statOf } from "./real-path.ts";

const MAX_KEPT_BYTES = 32 * MEGABYTE;

/** A file at one moment. */
export interface FileState {
  /** As git writes it. */
  mode: "100644" | "100755" | "120000";
  /** A hash of the content, or the stamp if the content is withheld. */
  digest: string;
  /** The file's `statSignature`. Absent if the file had changed too recently for that to show a later change. */
  stamp?: string;
  /** Why its content is never read. */
  withheld?: string;
}

export const sameState = (a?: FileState, b?: FileState): boolean => a?.digest === b?.digest && a?.mode === b?.mode;

/** No program can set a change time back, so this differs after any write, whatever its size and date. */
export const statSignature = (stat: Stats): string => `${stat.ctimeMs} ${stat.size} ${stat.ino}`;

/** Whether the file system's clock has moved on since the last change, so that another would show in the stamp. */
export const isOlderThanClockTick = ({ ctimeMs }: Stats): boolean =>
  Date.now() - ctimeMs > (ctimeMs % 1000 === 0 ? 2500 : 50);

/** The state and content of a file or link. If the file is unchanged since `known`, its content is not read. */
export function inspect(root: string, path: string, known?: FileState): { state?: FileState; bytes?: Buffer } {
  const file = onDisk(`${root}/${path}`);
  const stat = statOf(file);
  if (!stat || !(stat.isFile() || stat.isSymbolicLink())) return {};
  const stamp = statSignature(stat);
  if (known?.stamp === stamp) return { state: known };
  const mode = stat.isSymbolicLink() ? "120000" : stat.mode & 0o100 ? "100755" : "100644";
  const withhold = (withheld: string) => ({ state: { mode, digest: stamp, stamp, withheld } as const });
  if (stat.isFile() && isEnvFile(basename(path))) return withhold("it may hold secrets");
  if (stat.size > MAX_KEPT_BYTES) return withhold(`it is larger than ${MAX_KEPT_BYTES / MEGABYTE} MB`);
  const stampIsSafe = isOlderThanClockTick(stat);
  try {
    const bytes = stat.isFile() ? readFileSync(file, NO_FOLLOW) : readlinkSync(file, "buffer");
    return { state: { mode, digest: digestOf(bytes), stamp: stampIsSafe ? stamp : undefined }, bytes };
  } catch {
    return withhold("it cannot be read");
  }
}

// Node takes numeric flags here, though its types say otherwise.
const NO_FOLLOW = { flag: (constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK) as unknown as string };
