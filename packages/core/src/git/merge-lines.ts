// Git calls changes to neighbouring lines a conflict. Here only changes to the same lines are one.
import { diffArrays } from "diff";

/** The search for the smallest diff is quadratic in its size. */
const MAX_EDITS = 2000;

/** The base's lines from `start` up to `end` become `lines`. */
interface Hunk {
  start: number;
  end: number;
  lines: string[];
}

/** Latin-1 has one character for each byte, so any encoding comes back exactly. */
const linesOf = (content: Buffer): string[] => content.toString("latin1").match(/[^\n]*\n|[^\n]+/g) ?? [];

function hunksBetween(base: string[], changed: string[]): Hunk[] | undefined {
  const parts = diffArrays(base, changed, { maxEditLength: MAX_EDITS });
  if (!parts) return undefined;
  const hunks: Hunk[] = [];
  let line = 0;
  for (const { added, removed, value } of parts) {
    if (added || removed) {
      if (hunks.at(-1)?.end !== line) hunks.push({ start: line, end: line, lines: [] });
      const hunk = hunks.at(-1) as Hunk;
      if (added) hunk.lines = hunk.lines.concat(value);
      else hunk.end += value.length;
    }
    if (!added) line += value.length;
  }
  return hunks;
}

/** Both sides' changes to a text, or nothing if they change the same lines or insert at the same place. */
export function mergeLines(base: Buffer, ours: Buffer, theirs: Buffer): Buffer | undefined {
  if ([base, ours, theirs].some((content) => content.includes(0))) return undefined;
  const lines = linesOf(base);
  const [first, second] = [ours, theirs].map((side) => hunksBetween(lines, linesOf(side)));
  if (!first || !second) return undefined;

  let merged = "";
  let last: Hunk | undefined;
  for (const hunk of [...first, ...second].sort((a, b) => a.start - b.start || a.end - b.end)) {
    const isSamePlace = last?.start === hunk.start && last.end === hunk.end;
    if (isSamePlace && last?.lines.join("") === hunk.lines.join("")) continue;
    if (isSamePlace || hunk.start < (last?.end ?? 0)) return undefined;
    merged += lines.slice(last?.end ?? 0, hunk.start).join("");
    // One side left the last line with no line end, and the other adds to the file.
    if (hunk.lines.length && merged && !merged.endsWith("\n")) return undefined;
    merged += hunk.lines.join("");
    last = hunk;
  }
  return Buffer.from(merged + lines.slice(last?.end ?? 0).join(""), "latin1");
}
