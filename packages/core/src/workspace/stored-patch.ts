import { hasWriterAttempt } from "../journal/attempts.ts";
import type { RunState } from "../journal/state.ts";
import { findSecrets } from "../secrets/find.ts";
import { createRedactor } from "../secrets/redactor.ts";
import { openWorkspace } from "./open-workspace.ts";
import { patchText, readStoredDiff } from "./stored-diff.ts";

/** What a run changed. One that is under way, or was killed, has not stored that, so the workspace is looked at. */
export async function patchOf(
  root: string,
  folder: string,
  state: RunState,
  { redacted = true } = {},
): Promise<string> {
  const unstored = (state.status === "running" || state.killed) && hasWriterAttempt(state);
  if (!unstored) return readStoredDiff(folder, { redacted });
  const workspace = await openWorkspace({ root, sources: [], env: process.env, guard: { folder } });
  try {
    const secrets = () => findSecrets(process.env, { listed: state.secretVariables });
    const redact = redacted ? createRedactor(process.env, secrets()).redact : undefined;
    return patchText(await workspace.diff(), redact);
  } finally {
    await workspace.close();
  }
}
