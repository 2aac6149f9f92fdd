import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const repository = fileURLToPath(new URL("../..", import.meta.url));
export const cli = join(repository, "dist/cli.js");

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
