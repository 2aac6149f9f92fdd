import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const repository = fileURLToPath(new URL("../..", import.meta.url));
export const cli = join(repository, "dist/cli.js");

/** Holds the code cache that all the runs of one benchmark share, as a user's runs do. */
export const cacheHome = mkdtempSync(join(tmpdir(), "wavework-bench-cache-"));
process.once("exit", () => rmSync(cacheHome, { recursive: true, force: true }));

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
