/** The most characters that one call gives, before its closing note. */
export const PAGE_CHARS = 30_000;

/** As many whole lines, from the first, as fit a page. */
export function fitting(lines: string[]): string[] {
  let room = PAGE_CHARS;
  const end = lines.findIndex((line) => {
    room -= line.length + 1;
    return room < 0;
  });
  return end < 0 ? lines : lines.slice(0, end);
}

const TOKEN_CHARS = 256;

/**
 * Moves a cut back to the start of the word that it would split. Part of a secret might escape redaction,
 * and half a surrogate pair is not valid text.
 */
export function cutPoint(text: string, at: number): number {
  if (at <= 0 || at >= text.length) return Math.max(0, Math.min(at, text.length));
  const from = Math.max(0, at - TOKEN_CHARS);
  const boundary = text.slice(from, at).search(/[\s"',;][^\s"',;]*$/);
  if (boundary >= 0) return from + boundary + 1;
  return /[\udc00-\udfff]/.test(text.charAt(at)) ? at - 1 : at;
}

/** Keeps the start and, since errors and totals come last, more of the end. */
export function headAndTail(text: string, most: number): string {
  if (text.length <= most) return text;
  const head = cutPoint(text, Math.floor(most / 3));
  const tail = cutPoint(text, text.length - (most - head));
  return `${text.slice(0, head)}\n[${tail - head} characters left out]\n${text.slice(tail)}`;
}
