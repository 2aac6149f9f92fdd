import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { FileChange } from "@wavework/sdk";

const NAME = "changes.patch";

/** Keeps a run's patch in its folder, in place of any earlier one. It is exact, so it is not redacted. */
export async function storeDiff(folder: string, changes: FileChange[]): Promise<void> {
  const draft = join(folder, `${NAME}.tmp`);
  writeFileSync(draft, changes.map(({ patch }) => patch).join(""), { mode: 0o600 });
  renameSync(draft, join(folder, NAME));
}

/** Empty for a run that stored none. */
export async function readStoredDiff(folder: string): Promise<string> {
  try {
    return readFileSync(join(folder, NAME), "utf8");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return "";
    throw error;
  }
}
