import { allAttempts } from "../journal/attempts.ts";
import type { RunState } from "../journal/state.ts";
import { openWorkspace } from "../workspace/open-workspace.ts";
import { readStoredDiff } from "../workspace/stored-diff.ts";

/** What a run changed. One that is under way, or was killed, has not stored that, so the workspace is looked at. */
export async function patchOf(root: string, folder: string, state: RunState): Promise<string> {
  const unstored =
    (state.status === "running" || state.killed) && [...allAttempts(state)].some(([, { writer }]) => writer);
  if (!unstored) return readStoredDiff(folder);
  const workspace = await openWorkspace({ root, sources: [], env: process.env, guard: { folder } });
  try {
    return (await workspace.diff()).map(({ patch }) => patch).join("");
  } finally {
    await workspace.close();
  }
}
