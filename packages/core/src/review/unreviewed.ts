import type { FileChange } from "@wavework/sdk";
import { digest } from "../journal/digest.ts";
import type { Flow } from "../task/flow.ts";

/** Stands in a round's `by` when checks failed, and no reviewer was called. */
export const BY_CHECK = "check";

/** The run's changes, if writers have made some that no review has approved. */
export async function unreviewedChanges({ run }: Flow): Promise<FileChange[] | undefined> {
  const { changedAt, reviews } = run.journal.state;
  const last = reviews.findLast(({ by }) => by !== BY_CHECK);
  if (!changedAt || (last?.approved && last.event > changedAt)) return undefined;
  const changes = await run.workspace.diff();
  if (!last) return changes.length ? changes : undefined;
  return last.approved && digest(changes) === last.diff ? undefined : changes;
}
