// What this machine can do for a checkout, found by trying.
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Placement, unconfined } from "../sandbox/placement.ts";
import { findProgram } from "../sandbox/programs.ts";
import { runProcess } from "../sandbox/run-process.ts";
import type { Env } from "../spec/secrets.ts";
import type { Scratch } from "./shelf.ts";

export interface Method {
  /** The path of bubblewrap, if it can put a checkout at the workspace's own path. */
  bwrap?: string;
  /** Present if ignored files can lie under a checkout. Otherwise they are copied into it. */
  overlay?: Placement["overlay"];
}

export async function chooseMethod(root: string, env: Env, scratch: Scratch): Promise<Method> {
  const [bwrap, unshare, mount] = ["bwrap", "unshare", "mount"].map((name) => findProgram(name, env.PATH, root));
  if (process.platform !== "linux" || !bwrap) return {};
  const overlays =
    env.WAVEWORK_CHECKOUTS === "copy" ? [] : [{}, ...(unshare && mount ? [{ by: { unshare, mount } }] : [])];
  for (const [index, overlay] of [...overlays, undefined].entries()) {
    const folder = join(scratch.session, `trial-${index}`);
    const files = join(folder, "files");
    const lower = overlay ? join(folder, "lower") : files;
    mkdirSync(join(lower, "folder"), { recursive: true });
    writeFileSync(join(lower, "folder/file"), "");
    addOverlayFolders(folder, files);
    const placement = {
      workspace: root,
      top: root,
      folder,
      copy: files,
      files,
      shelf: scratch.shelf,
      gitFolders: [],
      binds: [],
      overlay,
    };
    // Some file systems take an overlay, and then cannot record that a folder was removed and made again.
    const trial = ["/bin/sh", "-c", "test -f folder/file && rm -r folder && mkdir folder && test ! -e folder/file"];
    const argv = unconfined(bwrap, placement, trial);
    const { code } = await runProcess({ argv, cwd: "/", env: { PATH: env.PATH }, timeoutMs: 60_000 });
    if (code === 0) return { bwrap, overlay };
  }
  return {};
}

/** Makes a checkout's own folder, with all that mounting an overlay needs but `lower`. */
export function addOverlayFolders(folder: string, files: string): void {
  for (const path of [files, join(folder, "work"), join(folder, "merged")]) mkdirSync(path, { recursive: true });
  symlinkSync(files, join(folder, "upper"));
}
