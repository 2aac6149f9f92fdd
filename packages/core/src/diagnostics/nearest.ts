import { distance } from "fastest-levenshtein";

const plain = (word: string) => word.toLowerCase().replace(/[-_\s]/g, "");
const letters = (word: string) => [...word].sort().join("");

/** The candidate that `word` is most likely a slip for, if any is close enough. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const wanted = plain(word);
  let best: string | undefined;
  let least = Math.min(3, Math.floor(wanted.length / 3)) + 1;
  for (const candidate of candidates) {
    const other = plain(candidate);
    if (Math.abs(other.length - wanted.length) >= least) continue;
    const edits = distance(wanted, other);
    // Two swapped letters are one slip.
    const slips = edits === 2 && letters(wanted) === letters(other) ? 1 : edits;
    if (slips < least) [best, least] = [candidate, slips];
  }
  return best;
}

/** A fix for an unknown name: the nearest known one, or else all of them when they are few. */
export function suggest(word: string, candidates: Iterable<string>): string | undefined {
  const names = [...candidates];
  const near = nearest(word, names);
  if (near !== undefined) return `did you mean "${near}"?`;
  return names.length > 0 && names.length <= 20 ? `use one of: ${names.join(", ")}` : undefined;
}
