import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const repository = fileURLToPath(new URL("../..", import.meta.url));
/** The built CLI, unless `installPackage` has replaced it. */
export let cli = join(repository, "dist/cli.js");

function folderUntilExit() {
  const dir = mkdtempSync(join(tmpdir(), "wavework-bench-"));
  process.once("exit", () => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

/** Installs a tarball of `npm pack`, as a user would, and makes its CLI the one that is timed. */
export function installPackage(tarball) {
  const dir = folderUntilExit();
  npmInstall(dir, resolve(tarball));
  cli = join(dir, "node_modules/wavework/dist/cli.js");
}

export function npmInstall(dir, ...packages) {
  const flags = ["--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
  execFileSync("npm", ["install", "--prefix", dir, ...flags, ...packages], { stdio: ["ignore", "ignore", "inherit"] });
}

/** Holds the code cache that all the runs of one benchmark share, as a user's runs do. */
export const cacheHome = folderUntilExit();

/** Calls `use(dir)` in a scratch folder that holds `files` (path → text), and then removes the folder. */
export async function withProject(files, use) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "wavework-bench-")));
  try {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(dir, name)), { recursive: true });
      writeFileSync(join(dir, name), text);
    }
    return await use(dir);
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

export function commitAll(cwd) {
  const settings = ["user.name=bench", "user.email=bench@example.com", "gc.auto=0"].flatMap((each) => ["-c", each]);
  for (const args of ["init -q", "add -A", "commit -qm all"]) {
    execFileSync("git", [...settings, ...args.split(" ")], { cwd, env: { PATH: process.env.PATH } });
  }
}
