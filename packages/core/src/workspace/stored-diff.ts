import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { FileChange } from "@wavework/sdk";

const fileIn = (folder: string, redacted: boolean) => join(folder, `changes${redacted ? ".redacted" : ""}.patch`);

/** Encoded content, in which no secret can be recognised. */
const BINARY_DATA = /^literal \d+\n[^\n][\s\S]*?\n\n/gm;

/** One patch: exact, or with `redact` as it may be shown to others. */
export function patchText(changes: FileChange[], redact?: (text: string) => string): string {
  return changes
    .map(({ patch, binary }) => redact?.(binary ? patch.replace(BINARY_DATA, "") : patch) ?? patch)
    .join("");
}

/** Keeps a run's patch in its folder in both forms, in place of any earlier one. */
export async function storeDiff(folder: string, changes: FileChange[], redact = (text: string) => text): Promise<void> {
  const store = (file: string, text: string) => {
    writeFileSync(`${file}.tmp`, text, { mode: 0o600 });
    renameSync(`${file}.tmp`, file);
  };
  store(fileIn(folder, true), patchText(changes, redact));
  store(fileIn(folder, false), patchText(changes));
}

/** Empty for a run that stored none. Only the exact patch can be applied. */
export async function readStoredDiff(folder: string, { redacted = false } = {}): Promise<string> {
  const file = fileIn(folder, redacted);
  return existsSync(file) ? readFileSync(file, "utf8") : "";
}
