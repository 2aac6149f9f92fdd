// The reports that one task's output makes for those who read it.

import { asText } from "../graph/render.ts";
import { labelOf } from "../journal/attempts.ts";
import { redactForModel } from "../model/redact-for-model.ts";
import { cut, fairShare, firstFew, quote } from "../text/quote.ts";
import { type Flow, type Job, settledFor } from "./flow.ts";

const MARKER_CHARS = 80;

export interface Report {
  /** `ID`, or `ID[2]` for an item. */
  id: string;
  /** It may have to be read from disk, and there may be too many to hold whole. */
  text(): string;
  /** Why it failed, if it did. */
  failed?: string;
}

/** A task's report or, for a `for_each`, one for each item. None if the task was skipped or has not ended. */
export function reportsOf(flow: Flow, id: string, reader?: string): Report[] {
  const settled = settledFor(flow, id, reader);
  if (!settled || settled.status === "skipped") return [];
  const isReplaced = settled !== flow.settled.get(id);
  const { itemOutputs = [], failures } = (!isReplaced && flow.run.journal.state.tasks.get(flow.prefix + id)) || {};
  if (itemOutputs.length === 0) {
    const failed = settled.status === "failed" ? settled.reason : undefined;
    return [{ id, text: () => asText(settled.output), failed }];
  }
  const reasons = new Map(failures?.map((failure) => [failure.item, failure.reason]));
  return itemOutputs.map((report, item) => ({
    id: labelOf({ task: id, item }),
    text: () => (reasons.has(item) ? "" : asText(report.output ?? null)),
    failed: reasons.get(item),
  }));
}

/** Quotes every report, each cut to its fair share. `cutNote` says which were cut, if any was. */
export function quoteFairly(
  reports: Report[],
  { each, total, hint }: { each: number; total: number; hint?: string },
): { quoted: string[]; cutNote?: string } {
  const lengths = reports.map(({ text }) => ({ length: text().length }));
  const limit = fairShare(lengths, each, total);
  // Where there are so many that the total decides, a cut must save more than its marker takes.
  const longestWhole = limit + (limit < each ? MARKER_CHARS : 0);
  const long: string[] = [];
  const quoted = reports.map(({ id, text: read, failed }) => {
    const text = read();
    const isCut = text.length > longestWhole;
    if (isCut) long.push(`${id} (${text.length})`);
    return quote("report", isCut ? cut(text, limit, hint) : text, { task: id, failed });
  });
  return { quoted, cutNote: long.length ? `reports cut to ${limit} characters: ${firstFew(long, 5)}` : undefined };
}

/** The whole report of a dependency, as a model may see it. `label` is its id, or `ID[2]` for one of its items. */
export function wholeReport({ flow, task }: Job, label: string): string | undefined {
  const id = label.replace(/\[\d+\]$/, "");
  const settled = task.dependencies.includes(id) ? settledFor(flow, id, task.id) : undefined;
  if (!settled) return undefined;
  const item = id === label ? undefined : reportsOf(flow, id, task.id).find((each) => each.id === label);
  const text = id === label ? asText(settled.output) : item?.text();
  return text && redactForModel(flow.run, text);
}
