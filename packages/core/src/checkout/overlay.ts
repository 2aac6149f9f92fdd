// The ignored files lie under the checkout, as hard links that are never writable. A command's changes go on top.
import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../control/control.ts";
import { list, onDisk } from "../files/listing.ts";
import { asFields } from "../git/run-git.ts";
import { type Placement, unconfined } from "../sandbox/placement.ts";
import { complaintOf, runProcess } from "../sandbox/run-process.ts";
import { contentsOf, statIn } from "./disk-walk.ts";
import type { Outside } from "./outside.ts";
import type { Underlay } from "./underlay.ts";

const PRINT_ABSENT = 'for path; do [ -e "$path" ] || [ -L "$path" ] || printf "%s\\0" "$path"; done';

/** `linksOf` returns the folder of hard links, which all checkouts share. */
export function overlayUnder(
  placement: Placement,
  bwrap: string,
  linksOf: (outside: Outside) => Promise<string>,
): Underlay {
  const { folder, files } = placement;
  let lower: string | undefined;

  /** Runs a program on these paths as a command sees them. Returns the paths that it prints. */
  async function inside(argv: string[], paths: string[]): Promise<string[]> {
    if (!paths.length) return [];
    const command = unconfined(bwrap, placement, ["xargs", "-0", ...argv]);
    const result = await runProcess({
      argv: command,
      cwd: "/",
      env: { PATH: "/usr/bin:/bin" },
      stdin: asFields(paths).toString(),
    });
    if (result.code !== 0)
      throw new Failure(`the checkout could not be mounted: ${complaintOf(result)}`, { final: true });
    return result.stdout.split("\0").slice(0, -1);
  }

  async function listMissing(): Promise<string[]> {
    const replaced: string[] = [];
    const inDoubt: string[] = [];
    const folders = lower ? [""] : [];
    for (const parent of folders) {
      for (const entry of list(`${lower}/${parent}`) ?? []) {
        const path = parent + entry.name;
        const above = statIn(files, path);
        // Only the kernel can tell whether the parent was removed and made again, which hides all that it held.
        if (!above && parent && typeof onDisk(path) === "string") inDoubt.push(path);
        if (!above) continue;
        if (above.isDirectory() && entry.isDirectory()) folders.push(`${path}/`);
        else if (above.isCharacterDevice() || above.isDirectory() || entry.isDirectory()) replaced.push(path);
      }
    }
    return [...replaced, ...(await inside(["/bin/sh", "-c", PRINT_ABSENT, "sh"], inDoubt))];
  }

  return {
    isInFolder: false,
    async provide(outside) {
      lower = await linksOf(outside);
      rmSync(join(folder, "lower"), { force: true });
      symlinkSync(lower, join(folder, "lower"));
    },
    listTouched: (paths) => contentsOf(files, paths),
    listMissing,
    remove: async (paths) => void (await inside(["rm", "-rf", "--"], paths)),
    makeFolder: async (path) => void (await inside(["mkdir", "-p", "--"], [path])),
    async clear(paths) {
      for (const path of paths) rmSync(onDisk(`${files}/${path}`), { recursive: true, force: true });
      return (await listMissing()).length === 0;
    },
  };
}
