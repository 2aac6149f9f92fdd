// The macOS sandbox. Seatbelt can only refuse, so what Linux gets from mounts is here a scratch folder and variables.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import type { ExecResult } from "@wavework/sdk";
import { messageOf } from "../diagnostics/diagnostic.ts";
import { existing, isWithin } from "../files/real-path.ts";
import type { Env } from "../spec/secrets.ts";
import { findInUse } from "./mac-in-use.ts";
import { type Launch, notStarted, runProcess } from "./run-process.ts";
import type { View } from "./sandbox-view.ts";
import { seatbeltOptions } from "./seatbelt-profile.ts";

/** `program` is the path of sandbox-exec, and `env` is the runner's own. */
export async function runInSeatbelt(
  program: string,
  view: View,
  env: Env,
  launch: Launch,
  signal?: AbortSignal,
): Promise<ExecResult> {
  let scratch: string | undefined;
  try {
    // The name is short because a socket's whole path has to fit in 104 bytes.
    scratch = realpathSync(mkdtempSync(join(tmpdir(), "ww-")));
    const folders = privateFolders(view, scratch);
    // A HOME that the task set is left as it is.
    if (launch.env.HOME && launch.env.HOME !== view.home) folders.HOME = launch.env.HOME;
    const options = seatbeltOptions(view, scratch, await findInUse(view, env));
    const argv = [program, ...options, "--", ...launch.argv];
    const result = await runProcess({ ...launch, argv, env: { ...launch.env, ...folders } }, signal);
    const [, name] = /^sandbox-exec: execvp\(\) of '(.*)' failed: No such file.*\n$/.exec(result.stderr) ?? [];
    return name ? notStarted(name, "ENOENT", "") : result;
  } catch (error) {
    return notStarted("the sandbox", undefined, messageOf(error));
  } finally {
    if (scratch) remove(scratch);
  }
}

/** Makes a command's own folders, and returns the variables that name them. */
function privateFolders(view: View, scratch: string): Env {
  const temp = join(scratch, "tmp");
  mkdirSync(temp);
  // Apple's git, make and clang are launchers that keep a cache, by default in the user's temporary folder.
  return {
    HOME: privateHome(view, view.privateHome ?? join(scratch, "home")),
    TMPDIR: temp,
    xcrun_db: join(temp, "xcrun_db"),
  };
}

/** A home that holds only links to what the view shows of the real one. If the view shows all of it, the real one is used. */
function privateHome(view: View, folder: string): string {
  const homes = [view.home, ...existing(view.home)];
  if (view.writable.some((path) => homes.some((home) => isWithin(path, home)))) return view.home;

  const visible = [...view.shown, ...view.writable];
  const namesIn = (home: string) => visible.filter((path) => isWithin(home, path)).map((path) => relative(home, path));
  const names = [...new Set(homes.flatMap(namesIn))];
  // A link that was made inside another would be made in the real home.
  const outermost = names.filter((name) => !names.some((other) => other !== name && isWithin(other, name)));
  mkdirSync(folder, { recursive: true });
  for (const name of outermost) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    symlinkSync(join(view.home, name), join(folder, name));
  }
  return folder;
}

function remove(scratch: string): void {
  try {
    rmSync(scratch, { recursive: true, force: true });
  } catch {
    // Go's module cache is read-only. What even this cannot remove is left for the system to clear.
    spawnSync("/bin/sh", ["-c", 'chmod -R u+rwx "$0"; rm -rf "$0"', scratch], { env: { PATH: "/usr/bin:/bin" } });
  }
}
