// The reports that one task's output makes for those who read it.
import { asText } from "../graph/render.ts";
import { labelOf } from "../journal/attempts.ts";
import { cut, fairShare, firstFew, quote } from "../model/quote.ts";
import { type Flow, settledFor } from "./flow.ts";

const MARKER_CHARS = 80;

export interface Report {
  /** `ID`, or `ID[2]` for an item. */
  id: string;
  text: string;
  /** Why it failed, if it did. */
  failed?: string;
}

/** A task's report or, for a `for_each`, one for each item. None if the task was skipped or has not ended. */
export function reportsOf(flow: Flow, id: string, reader?: string): Report[] {
  const settled = settledFor(flow, id, reader);
  if (!settled || settled.status === "skipped") return [];
  const { status, output, reason } = settled;
  const stored = flow.run.journal.state.tasks.get(flow.scope + id);
  const hasItems = stored?.listed && settled === flow.settled.get(id) && Array.isArray(output) && output.length > 0;
  if (!hasItems) return [{ id, text: asText(output), failed: status === "failed" ? reason : undefined }];
  const reasons = new Map(stored.failures?.map((failure) => [failure.item, failure.reason]));
  return output.map((each, item) => ({
    id: labelOf({ task: id, item }),
    text: reasons.has(item) ? "" : asText(each),
    failed: reasons.get(item),
  }));
}

/** Quotes every report, each cut to its fair share. `cutNote` says which were cut, if any was. */
export function quoteFairly(
  reports: Report[],
  { each, total, hint }: { each: number; total: number; hint?: string },
): { quoted: string[]; cutNote?: string } {
  const limit = fairShare(
    reports.map(({ text }) => text),
    each,
    total,
  );
  // Where there are so many that the total decides, a cut must save more than its marker takes.
  const isCut = (text: string) => text.length > limit + (limit < each ? MARKER_CHARS : 0);
  const long = reports.filter(({ text }) => isCut(text)).map(({ id, text }) => `${id} (${text.length})`);
  return {
    quoted: reports.map(({ id, text, failed }) =>
      quote("report", isCut(text) ? cut(text, limit, hint) : text, { task: id, failed }),
    ),
    cutNote: long.length ? `reports cut to ${limit} characters: ${firstFew(long, 5)}` : undefined,
  };
}
