// Where checkouts are kept: away from the workspace, so that the user's test runners and watchers never find them.

import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { hostname, tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf, refuse } from "../diagnostics/diagnostic.ts";
import { textAt } from "../files/disk.ts";
import { homeOf } from "../files/home.ts";
import { list } from "../files/listing.ts";
import { ancestorsOf, isWithin, realPath, statOf } from "../files/real-path.ts";
import { digest } from "../journal/digest.ts";
import { lockFolder, ownerOf } from "../journal/lock.ts";
import type { Env } from "../spec/secrets.ts";

/** One run's place on the shelf. */
export interface Scratch {
  /** The folder that holds every run's. */
  shelf: string;
  /** This session's checkouts. */
  session: string;
  /** What the run's writers have installed. It outlasts a session. */
  installed: string;
  /** Removes a folder in the background. */
  discard(folder: string): void;
  close(options: { keepInstalled: boolean }): void;
}

/** Anyone can put a link in the temporary folder, so the last step of that path is not followed. */
const shelvesFor = (env: Env): string[] => [
  realPath(join(env.XDG_CACHE_HOME || join(homeOf(env), ".cache"), "wavework/checkouts")),
  join(realPath(tmpdir()), `wavework-checkouts-${process.getuid?.()}`),
];

export const deviceOf = (path: string): number | undefined =>
  [path, ...ancestorsOf(path)].map(statOf).find(Boolean)?.dev;

/** A shelf on the workspace's own file system comes first, since only there can files be linked or cloned. */
function openShelf(root: string, env: Env): string {
  const outside = shelvesFor(env).filter((path) => !isWithin(root, path));
  const isNear = (path: string) => Number(deviceOf(path) === deviceOf(root));
  let cause = "they are inside the workspace";
  for (const shelf of outside.sort((a, b) => isNear(b) - isNear(a))) {
    try {
      fs.mkdirSync(shelf, { recursive: true, mode: 0o700 });
      fs.accessSync(shelf, fs.constants.W_OK);
      if (fs.lstatSync(shelf).uid === process.getuid?.()) return shelf;
      cause = `${shelf} belongs to another user`;
    } catch (error) {
      cause = messageOf(error);
    }
  }
  return refuse(`there is no place for checkouts: ${cause}`, "set XDG_CACHE_HOME to a folder outside the workspace");
}

export function openScratch(root: string, runFolder: string, env: Env): Scratch {
  const shelf = openShelf(root, env);
  const own = join(shelf, `run-${digest(runFolder)}`);
  const session = join(own, "session");
  const discard = (folder: string) => discardOn(shelf, folder);
  fs.mkdirSync(own, { recursive: true });
  fs.writeFileSync(join(own, "owner"), JSON.stringify({ runFolder, machine: thisMachine() } satisfies Owner));
  const unlock = lockFolder(own);
  discard(session);
  fs.mkdirSync(session);
  sweep(shelf);
  return {
    shelf,
    session,
    installed: join(own, "installed"),
    discard,
    close({ keepInstalled }) {
      // The run may have been deleted meanwhile, and its folder here swept.
      if (statOf(own)) unlock();
      discard(keepInstalled && statOf(join(own, "installed")) ? session : own);
    },
  };
}

/** Frees what killed and deleted runs have left. Returns for how many runs it freed something. */
export function sweepShelves(env: Env): number {
  return shelvesFor(env).reduce(
    (sum, shelf) => sum + (statOf(shelf)?.uid === process.getuid?.() ? sweep(shelf) : 0),
    0,
  );
}

interface Owner {
  runFolder: string;
  /** Containers and computers may share a home, and cannot see one another's processes and folders. */
  machine: string;
}

const thisMachine = (): string =>
  [
    hostname(),
    ...["pid", "mnt"].map((kind) => statOf(`/proc/self/ns/${kind}`) && fs.readlinkSync(`/proc/self/ns/${kind}`)),
  ].join(" ");

/** How long a folder is left alone if it names no owner, since it is being made or removed; or one on another machine. */
const PATIENCE_MS = { unowned: 60_000, foreign: 30 * 86_400_000 };

/** The shelf may be a link to a folder that holds other things too. */
const OWN_NAME = /^(run|removed)-[\w-]{16,}$/;

function sweep(shelf: string): number {
  const own = (list(shelf) ?? []).filter((entry) => entry.isDirectory() && OWN_NAME.test(entry.name));
  const left = own.flatMap(({ name }) => abandonedIn(join(shelf, name)) ?? []);
  for (const folder of left) discardOn(shelf, folder);
  return left.length;
}

function abandonedIn(folder: string): string | undefined {
  const ifOlderThan = (ms: number) => (Date.now() - (statOf(folder)?.ctimeMs ?? Date.now()) > ms ? folder : undefined);
  try {
    const { runFolder, machine }: Owner = JSON.parse(textAt(join(folder, "owner")));
    if (machine !== thisMachine()) return ifOlderThan(PATIENCE_MS.foreign);
    if (!statOf(runFolder)) return folder;
    return statOf(join(folder, "session")) && ownerOf(folder) === undefined ? join(folder, "session") : undefined;
  } catch {
    return ifOlderThan(PATIENCE_MS.unowned);
  }
}

/** Only folders are made writable: a file may be a hard link to one of the user's. */
const REMOVE = 'rm -rf "$0" 2>/dev/null || { find "$0" -type d ! -perm -700 -exec chmod u+rwx {} \\; ; rm -rf "$0"; }';

function discardOn(shelf: string, folder: string): void {
  if (!statOf(folder)) return;
  const bin = join(shelf, `removed-${randomUUID()}`);
  try {
    fs.renameSync(folder, bin);
    fs.rmSync(join(bin, "owner"), { force: true });
  } catch {
    // Another process has just swept it.
    return;
  }
  const env = { PATH: "/usr/bin:/bin" };
  spawn("/bin/sh", ["-c", REMOVE, bin], { cwd: "/", env, detached: true, stdio: "ignore" })
    .on("error", () => {})
    .unref();
}
