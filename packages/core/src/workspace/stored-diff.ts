import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { FileChange } from "@wavework/sdk";
import { writeAtomically } from "../files/atomic-write.ts";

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
  writeAtomically(fileIn(folder, true), patchText(changes, redact), 0o600);
  writeAtomically(fileIn(folder, false), patchText(changes), 0o600);
}

/** Empty for a run that stored none. Only the exact patch can be applied. */
export async function readStoredDiff(folder: string, { redacted = false } = {}): Promise<string> {
  const file = fileIn(folder, redacted);
  return existsSync(file) ? readFileSync(file, "utf8") : "";
}
