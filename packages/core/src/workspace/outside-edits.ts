import { posix } from "node:path";
import type { FileChange } from "@wavework/sdk";
import type { RunWorkspace } from "../files/run-workspace.ts";
import { allAttempts } from "../journal/attempts.ts";
import { digest } from "../journal/digest.ts";
import type { Journal } from "../journal/journal.ts";
import type { RunState } from "../journal/state.ts";
import { firstFew } from "../text/quote.ts";

// Between a run's sessions, people go on working. What they change is not the run's to review or to undo,
// unless it is in a file that the run changed too.

export const fingerprints = (changes: FileChange[]): [string, string][] =>
  changes.map(({ path, patch }) => [path, digest(patch)]);

/**
 * The files that a stored run has changed, with their digests if it was able to record them.
 * Absent if it was killed, and a writer or a command may have changed any file.
 */
export function filesLeftBy(state: RunState): Map<string, string | undefined> | undefined {
  if (state.left) return state.left;
  const ranCommands = [...allAttempts(state)].some(([, { writer, commands, endedAt }]) =>
    writer ? !endedAt : commands,
  );
  const saved = [...state.tasks.values()].flatMap((task) => task.saved ?? []).map(posix.normalize);
  return ranCommands ? undefined : new Map([...state.changedFiles, ...saved].map((path) => [path, undefined]));
}

/** Journals how the files differ from the way that the last session left them. */
export async function noteOutsideEdits(
  { state, emit }: Journal,
  workspace: RunWorkspace,
  left: Map<string, string | undefined>,
): Promise<void> {
  const now = new Map(fingerprints(await workspace.diff()));
  const adopted = [...now.keys()].filter((path) => !left.has(path));
  workspace.adopt(adopted);
  const edited = [...left].flatMap(([path, was]) =>
    !was || now.get(path) === was || !state.changedFiles.has(path) ? [] : [path],
  );
  if (adopted.length || edited.length) emit({ type: "workspace_edited", adopted, edited });
  if (!edited.length) return;
  emit({
    type: "notice",
    text: `${firstFew(edited, 5)} changed after the run had written there, so its checks, review and open approvals are due again`,
  });
}
