import type { Decision } from "../journal/events.ts";
import { gist } from "../text/quote.ts";

const MOST_LINES = 15;
const LINE_CHARS = 500;
const MOST_FILES = 20;

const KINDS = { decisions: "Decided", facts: "Fact", rejected: "Rejected" } as const;

/**
 * What later waves know of a wave, in at most 15 lines. Each kind of entry, from each of the barrier's
 * calls, keeps its first lines before any keeps its next, so that none crowds out the others.
 */
export function distil(decisions: Pick<Decision, keyof typeof KINDS>[], files: string[]): string {
  const lists = Object.entries(KINDS).flatMap(([kind, label]) =>
    decisions.map((decision) =>
      decision[kind as keyof typeof KINDS]
        .filter((entry) => entry.trim())
        .map((entry) => `${label}: ${gist(entry, LINE_CHARS)}`),
    ),
  );
  const room = MOST_LINES - (files.length ? 1 : 0);
  const byRank = lists.flatMap((list) => list.map((line, rank) => ({ line, rank }))).sort((a, b) => a.rank - b.rank);
  const kept = new Set([...new Set(byRank.map(({ line }) => line))].slice(0, room));
  const lines = [...new Set(lists.flat())].filter((line) => kept.has(line));

  const more = files.length > MOST_FILES ? ` and ${files.length - MOST_FILES} more` : "";
  if (files.length) lines.push(`Files touched: ${gist(files.slice(0, MOST_FILES).join(", "), 2000)}${more}`);
  return lines.join("\n");
}
