// A long text is stored once, on a line of its own. An event that holds the text refers to that line's id.
import { isMap } from "../spec/values.ts";
import { digest } from "./digest.ts";

export const LONG_CHARS = 2000;
const RECENT_TEXTS = 64;

export interface TextLine {
  type: "text";
  id: string;
  text: string;
  at: number;
}

type Path = (string | number)[];

/** The event's string at `path` is stored empty. Its value is these pieces joined: plain text, or a text line's id. */
export interface TextUse {
  path: Path;
  pieces: (string | { id: string })[];
}

export function hasLongText(value: unknown): boolean {
  if (typeof value === "string") return value.length >= LONG_CHARS;
  if (typeof value !== "object" || value === null) return false;
  for (const key in value) if (hasLongText(value[key as keyof object])) return true;
  return false;
}

/** `stored` has the ids of the text lines that the journal holds, and `store` adds such a line. */
export function createTextWriter(stored: Set<string>, store: (id: string, text: string) => void) {
  // A reply is stored again as its task's output, and then quoted by the next wave, so recent hashes are worth keeping.
  const recent: { text: string; id: string }[] = [];

  function idOf(text: string): string {
    const known = recent.findLast((each) => each.text === text);
    if (known) return known.id;
    const id = digest(text);
    if (recent.push({ text, id }) > RECENT_TEXTS) recent.shift();
    if (!stored.has(id)) store(id, text);
    stored.add(id);
    return id;
  }

  /** A command's output differs from what it printed only by a newline, so trailing space is its own piece. */
  function piecesOf(text: string, quoted: string[]): TextUse["pieces"] {
    if (text.length < LONG_CHARS) return [text];
    for (const inner of quoted) {
      const parts = inner.length < text.length ? text.split(inner) : [];
      if (parts.length < 2) continue;
      const others = quoted.filter((each) => each !== inner);
      const around = parts.map((part) => piecesOf(part, others));
      return around.flatMap((pieces, index) => (index === 0 ? pieces : [...piecesOf(inner, []), ...pieces]));
    }
    const body = text.trimEnd();
    return [{ id: idOf(body) }, text.slice(body.length)];
  }

  /** Returns a copy of an event without its long texts. Those may quote the texts in `quoted`. */
  return function takeOutTexts<Event extends object>(event: Event, quoted: string[]): Event & { texts: TextUse[] } {
    const texts: TextUse[] = [];
    const longQuoted = quoted.filter(({ length }) => length >= LONG_CHARS);
    function copy(value: unknown, path: Path): unknown {
      if (!hasLongText(value)) return value;
      if (Array.isArray(value)) return value.map((entry, index) => copy(entry, [...path, index]));
      if (isMap(value)) {
        return Object.fromEntries(Object.entries(value).map(([key, entry]) => [key, copy(entry, [...path, key])]));
      }
      texts.push({ path, pieces: piecesOf(String(value), longQuoted).filter(Boolean) });
      return "";
    }
    return { ...(copy(event, []) as Event), texts };
  };
}

/** Puts long texts back into an event that has just been read. */
export function putBackTexts(event: object, uses: TextUse[], textOf: (id: string) => string): void {
  for (const { path, pieces } of uses) {
    let holder = event as Record<string | number, unknown>;
    for (const [depth, key] of path.entries()) {
      if (!Object.hasOwn(holder, key)) throw new Error("it has a text for a field that it lacks");
      if (depth < path.length - 1) holder = holder[key] as typeof holder;
      else holder[key] = pieces.map((piece) => (typeof piece === "string" ? piece : textOf(piece.id))).join("");
    }
  }
}
