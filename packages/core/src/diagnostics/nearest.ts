import { distance } from "fastest-levenshtein";

const normalized = (word: string) => word.toLowerCase().replace(/[-_\s]/g, "");
const sortedLetters = (word: string) => [...word].sort().join("");

/** The candidate that `word` is most likely a typo of, if any is close enough. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const wanted = normalized(word);
  let best: string | undefined;
  let fewestTypos = Math.min(3, Math.floor(wanted.length / 3)) + 1;
  for (const candidate of candidates) {
    const other = normalized(candidate);
    if (Math.abs(other.length - wanted.length) >= fewestTypos) continue;
    const edits = distance(wanted, other);
    // Two swapped letters are one typo.
    const typos = edits === 2 && sortedLetters(wanted) === sortedLetters(other) ? 1 : edits;
    if (typos < fewestTypos) [best, fewestTypos] = [candidate, typos];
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
