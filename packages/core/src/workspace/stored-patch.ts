import { join } from "node:path";
import { writeAtomically } from "../files/atomic-write.ts";
import { textAt } from "../files/disk.ts";

const redactedFile = (folder: string) => join(folder, "changes.redacted.patch");

export const storeRedactedPatch = (folder: string, patch: string): void =>
  writeAtomically(redactedFile(folder), patch, 0o600);

/** What a run changed, as it may be shown to others. Empty for a run that stored none. */
export const readRedactedPatch = (folder: string): string => textAt(redactedFile(folder));

/** A run of format 1 stored its exact patch too. */
export const readFormat1Patch = (folder: string): string => textAt(join(folder, "changes.patch"));

const taskDiffsFile = (folder: string) => join(folder, "task-diffs.redacted.json");

/** Each attempt's own patch, by the ids of its two trees with a space between them. Empty if it was too large to keep. */
export type TaskDiffs = Record<string, string>;

export const storeTaskDiffs = (folder: string, diffs: TaskDiffs): void =>
  writeAtomically(taskDiffsFile(folder), JSON.stringify(diffs), 0o600);

export const readTaskDiffs = (folder: string): TaskDiffs => JSON.parse(textAt(taskDiffsFile(folder)) || "{}");
