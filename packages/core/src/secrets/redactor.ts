// Finds secrets in text: whole, in any of their spellings, or cut short by one of our own markers.

import type { Env } from "../spec/secrets.ts";
import { findSecrets, type Secret } from "./find.ts";
import { SPELLINGS, type Spelling, spellingsOf } from "./spellings.ts";

export const MARKER = "[redacted]";

/** A stretch of text that is all or part of a secret. */
export interface Match {
  at: number;
  text: string;
  secret: Secret;
  spelling: Spelling;
}

export interface Redactor {
  /** A nested spec that is loaded late may bring more. */
  add(secrets: Secret[]): void;
  /** The present value of the variable or key that has this name. */
  valueOf(name: string): string | undefined;
  /** A fast test with false positives but no false negatives. It also works on text that has been escaped as JSON. */
  mayMatch(text: string): boolean;
  /** Returns the matches in order, with no overlaps. */
  matches(text: string): Match[];
  redact(text: string): string;
}

/** One spelling of one hidden part of a secret. */
type Form = Omit<Match, "at">;

/** Fewer characters of a secret than this give little away, and could be ordinary text. */
const SHORTEST_PIECE = 8;
/** The marks of a shortened text: those that follow the start that was kept, and the one before the kept end. */
const START_KEPT = /…|\n\[cut: /g;
const END_KEPT = /…\]/g;

export function createRedactor(env: Env, initial = findSecrets(env)): Redactor {
  const values = new Map<string, string>();
  const forms = new Map<string, Form>();
  let fragments: string[] = [];

  function add(secrets: Secret[]): void {
    for (const secret of secrets) {
      values.set(secret.name, secret.value);
      for (const part of secret.hidden) {
        for (const spelling of spellingsOf(part)) {
          const text = SPELLINGS[spelling](part);
          if (!forms.has(text)) forms.set(text, { text, secret, spelling });
        }
      }
    }
    const ends = [...forms.keys()].flatMap((text) => [text.slice(0, SHORTEST_PIECE), text.slice(-SHORTEST_PIECE)]);
    fragments = [...new Set(ends.flatMap((end) => [end, SPELLINGS.json(end)]))];
  }

  const mayMatch = (text: string) => fragments.some((clue) => text.includes(clue));

  function matches(text: string): Match[] {
    if (!mayMatch(text)) return [];
    const all = [...forms.values()].flatMap((form) => [...wholeMatches(text, form), ...cutMatches(text, form)]);
    all.sort((a, b) => a.at - b.at || b.text.length - a.text.length);
    let end = 0;
    return all.filter((match) => {
      if (match.at < end) return false;
      end = match.at + match.text.length;
      return true;
    });
  }

  add(initial);
  return {
    add,
    valueOf: (name) => values.get(name) ?? (env[name]?.trim() || undefined),
    mayMatch,
    matches,
    redact: (text) => textAround(text, matches(text)).join(MARKER),
  };
}

/** What is left of a text before, between and after its matches. */
export function textAround(text: string, matches: Match[]): string[] {
  const starts = [0, ...matches.map((match) => match.at + match.text.length)];
  return starts.map((start, index) => text.slice(start, matches[index]?.at));
}

function* wholeMatches(text: string, form: Form): Generator<Match> {
  for (let at = text.indexOf(form.text); at !== -1; at = text.indexOf(form.text, at + form.text.length)) {
    yield { ...form, at };
  }
}

/** Reports and reasons are shortened before they are redacted, and the cut may fall inside a secret. */
function* cutMatches(text: string, form: Form): Generator<Match> {
  const secret = form.text;
  // The start of an address or of a key file is ordinary text. Their secret parts are forms of their own.
  if (secret.length <= SHORTEST_PIECE || /:\/\/|-----|^[{[]/.test(secret)) return;
  for (const { index } of text.matchAll(START_KEPT)) {
    const before = text.slice(Math.max(0, index - secret.length), index);
    const start = before.lastIndexOf(secret.slice(0, SHORTEST_PIECE));
    const piece = before.slice(start);
    if (start !== -1 && secret.startsWith(piece)) yield { ...form, text: piece, at: index - piece.length };
  }
  for (const { index, 0: marker } of text.matchAll(END_KEPT)) {
    const at = index + marker.length;
    const after = text.slice(at, at + secret.length);
    const end = after.indexOf(secret.slice(-SHORTEST_PIECE));
    const piece = after.slice(0, end + SHORTEST_PIECE);
    if (end !== -1 && secret.endsWith(piece)) yield { ...form, text: piece, at };
  }
}

/** Returns the names of the secrets that a text holds. */
export const namesIn = (redactor: Redactor, text: string): string[] => [
  ...new Set(redactor.matches(text).map(({ secret }) => secret.name)),
];

/** Whether a rewrite of a text puts the marker where a secret was. */
export function putsMarkerForSecret(redactor: Redactor, before: string, after: string): boolean {
  const markersIn = (text: string) => text.split(MARKER).length;
  return markersIn(after) > markersIn(before) && redactor.matches(after).length < redactor.matches(before).length;
}
