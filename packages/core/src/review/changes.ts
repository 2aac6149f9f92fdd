import type { RunState } from "../journal/state.ts";
import type { Flow } from "../task/flow.ts";
import { BY_CHECK } from "./request.ts";

export interface Changes {
  files: string[];
  version: string;
  /** A writer made some of them, and no review has approved this version. */
  needReview: boolean;
}

/** The run's changes that have not landed. */
export async function changesToReview({ run: { checkouts, journal } }: Flow): Promise<Changes> {
  if (!checkouts || !journal.state.trees) return { files: [], version: "", needReview: false };
  const { unlandedDiff } = await import("../checkout/diff.ts");
  const trees = await checkouts.tree.current();
  const { files, version } = await unlandedDiff(checkouts.store, trees);
  return { files, version, needReview: lacksReview(journal.state, { files, version }) };
}

export function lacksReview({ reviews, trees }: RunState, { files, version }: Omit<Changes, "needReview">): boolean {
  const last = reviews.findLast(({ by }) => by !== BY_CHECK);
  const isApproved = last?.approved === true && last.diff === version;
  return files.length > 0 && trees?.merges.some(({ writer }) => writer) === true && !isApproved;
}
