// On a Mac a command shares the machine's loopback and temporary folders. This finds what others have there.
import { readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { existing, statOf } from "../files/real-path.ts";
import type { Env } from "../spec/secrets.ts";
import { findProgram } from "./programs.ts";
import { complaintOf, runProcess } from "./run-process.ts";
import type { View } from "./sandbox-view.ts";

export interface InUse {
  /** The TCP and UDP ports that are listening. */
  ports: number[];
  /** The real paths of the Unix sockets that are listening. */
  sockets: string[];
  temps: SharedTemp[];
}

/** A temporary folder that programs use whatever TMPDIR says. */
export interface SharedTemp {
  folder: string;
  /** A regular expression for the names in it that a command may use. */
  names: string;
  /** The paths with such a name that are older than the run. */
  taken: string[];
}

const ANY_NAME = "[^/]+";
/** `tmp.Ab3dE6gH9j`, or from `mktemp -t`, `prefix.Ab3dE6gH`. Seatbelt's regular expressions have no `{n}`. */
const MKTEMP_NAME = `[^/.]+([.]X+)?[.]${"[A-Za-z0-9]".repeat(8)}+`;
/** Each path takes a rule, and a profile's size is limited. A folder with more stays closed. */
const MAX_TAKEN = 200;

const LISTENING_PORT = /^(?:tcp|udp)\S* +\d+ +\d+ +\S+\.(\d+) +\*\.\*/gm;
const SOCKET_PATH = /^[0-9a-f ]+ (?:stream|dgram) [^/\n]* (\/.*)$/gm;

/** Throws if the ports cannot be listed, since a command could then reach them all. */
export async function findInUse(view: View, env: Env): Promise<InUse> {
  const ask = async (name: string, ...args: string[]) => {
    const program = findProgram(name, [env.PATH, "/usr/sbin", "/usr/bin"].join(delimiter), view.writable[0]);
    if (!program) throw new Error(`${name} is not installed`);
    return runProcess({ argv: [program, ...args], cwd: "/", env: {}, timeoutMs: 10_000 });
  };
  const [netstat, userTemp] = await Promise.all([ask("netstat", "-an"), ask("getconf", "DARWIN_USER_TEMP_DIR")]);
  if (netstat.code !== 0) throw new Error(`netstat cannot list the ports in use: ${complaintOf(netstat)}`);

  const listed = (pattern: RegExp) => [
    ...new Set([...netstat.stdout.matchAll(pattern)].map(([, found = ""]) => found)),
  ];
  const userTemps = userTemp.stdout.startsWith("/") ? existing(userTemp.stdout.trim()) : [];
  return {
    ports: listed(LISTENING_PORT).map(Number),
    sockets: [...new Set(listed(SOCKET_PATH).flatMap(existing))],
    temps: [
      ...["/tmp", "/var/tmp"].flatMap(existing).flatMap((folder) => sharedTemp(folder, ANY_NAME, view.since)),
      ...userTemps.flatMap((folder) => sharedTemp(folder, MKTEMP_NAME, view.since)),
    ],
  };
}

function sharedTemp(folder: string, names: string, since: number): SharedTemp[] {
  const usable = new RegExp(`^${names}$`);
  const taken = readdirSync(folder)
    .filter((name) => usable.test(name))
    .map((name) => join(folder, name))
    .filter((path) => (statOf(path)?.birthtimeMs ?? 0) < since);
  return taken.length > MAX_TAKEN ? [] : [{ folder, names, taken }];
}
