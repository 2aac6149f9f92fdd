// Stored data has a marker in each secret's place, and beside it a reference by which the secret can be put back.
// The references are stored apart from the text, so no text can forge one.

import { isExactNumber, toNumber } from "@wavework/sdk";
import { isMap } from "../spec/values.ts";
import { MARKER, type Match, type Redactor, textAround } from "./redactor.ts";
import { SPELLINGS, type Spelling } from "./spellings.ts";

export interface SecretReference {
  /** Which of the data's markers it is, counted from 0 in the order of the JSON. */
  marker: number;
  name: string;
  /** A hash of the whole value, as `SALT.HASH`. */
  digest: string;
  /** Left out for the plain spelling. */
  spelling?: Spelling;
  /** The marker stands for a JSON number. */
  number?: true;
  /** Where the hidden text starts and ends in the value, unless it is the whole value. */
  slice?: [number, number];
}

/** A secret that was not put back as it was. */
export interface SecretChange {
  name: string;
  /** `replaced`: the new value stands in its place. Otherwise the marker does. */
  change: "unset" | "differs" | "replaced";
}

export type WithReferences<Data> = Data & { secrets?: SecretReference[] };

/** Fields that say what a record is, which a short secret must not garble. */
const STRUCTURE = new Set(["type", "run", "batch", "status", "role"]);
/** Our own field names are shorter than this, or too rare to be anyone's secret. */
const SHORTEST_SECRET_KEY = 8;

/** The fields that hold users' data. A number anywhere else is ours, such as a time or a count. */
const DATA = new Set(["output", "inputs", "columns", "value"]);

/** A copy of a record with each of its texts, and each number in its data, changed in the order of its JSON. */
function mapTexts<Data extends object>(record: Data, change: (text: string, isNumber: boolean) => unknown): Data {
  function map(value: unknown, inData: boolean): unknown {
    if (typeof value === "string") return change(value, false);
    if (inData && (typeof value === "number" || isExactNumber(value))) return change(String(value), true) ?? value;
    if (Array.isArray(value)) return value.map((entry) => map(entry, inData));
    if (!isMap(value)) return value;
    const entries = Object.entries(value).map(([key, entry]) => [
      key.length < SHORTEST_SECRET_KEY ? key : change(key, false),
      map(entry, inData || DATA.has(key)),
    ]);
    return Object.fromEntries(entries);
  }
  const fields = Object.entries(record).map(([name, value]) => [
    name,
    STRUCTURE.has(name) ? value : map(value, DATA.has(name)),
  ]);
  return Object.fromEntries(fields);
}

/**
 * Returns a record with its secrets redacted, and their references. A record with no secret is returned as it is.
 * `salt` is the id of the run or batch.
 */
export function hideSecrets<Data extends object>(
  record: Data,
  redactor: Redactor,
  salt: string,
): { hidden: Data; references?: SecretReference[] } {
  const references: SecretReference[] = [];
  let markers = 0;
  /** Text may hold the marker as ordinary words. Those are counted only once a secret follows them. */
  const uncounted: string[] = [];
  function nextMarker(): number {
    for (const part of uncounted.splice(0)) markers += part.split(MARKER).length - 1;
    return markers++;
  }
  const hidden = mapTexts(record, (text, isNumber) => {
    const matches = redactor.matches(text);
    if (isNumber) {
      const whole = matches.find((match) => match.text === text);
      if (whole) references.push({ ...referenceTo(whole, nextMarker(), salt), number: true });
      return whole && MARKER;
    }
    const kept = textAround(text, matches);
    for (const [index, part] of kept.entries()) {
      uncounted.push(part);
      const match = matches[index];
      if (match) references.push(referenceTo(match, nextMarker(), salt));
    }
    return kept.join(MARKER);
  });
  return references.length ? { hidden, references } : { hidden: record };
}

/** Replaces each secret with a salted hash, so that the text can be hashed without giving a secret away. */
export function disguiseSecrets(text: string, redactor: Redactor, salt: string): string {
  const matches = redactor.matches(text);
  if (matches.length === 0) return text;
  const digests = matches.map((match) => digestOf(match.text, salt));
  return textAround(text, matches)
    .map((part, index) => part + (digests[index] ?? ""))
    .join("");
}

function referenceTo({ text, secret, spelling }: Match, marker: number, salt: string): SecretReference {
  const whole = SPELLINGS[spelling](secret.value);
  const start = whole.indexOf(text);
  return {
    marker,
    name: secret.name,
    digest: digestOf(secret.value, salt),
    spelling: spelling === "plain" ? undefined : spelling,
    slice: text === whole ? undefined : [start, start + text.length],
  };
}

/**
 * Returns a record with its secrets put back, where their variables still hold them. With `takeNewValues`, a
 * variable's new value takes the old one's place.
 */
export function revealSecrets<Data extends object>(
  { secrets: references, ...record }: WithReferences<Data>,
  redactor: Redactor,
  { takeNewValues = false } = {},
): { revealed: Data; changes: SecretChange[] } {
  const changes: SecretChange[] = [];
  if (!references) return { revealed: record as Data, changes };

  function textFor({ name, digest, spelling = "plain", slice }: SecretReference): string {
    const value = redactor.valueOf(name);
    if (value === undefined) {
      changes.push({ name, change: "unset" });
      return MARKER;
    }
    const [salt = ""] = digest.split(".");
    if (digestOf(value, salt) === digest) return SPELLINGS[spelling](value).slice(...(slice ?? []));
    const canReplace = takeNewValues && !slice;
    changes.push({ name, change: canReplace ? "replaced" : "differs" });
    return canReplace ? SPELLINGS[spelling](value) : MARKER;
  }

  const texts = new Map(references.map((reference) => [reference.marker, textFor(reference)]));
  const numbers = new Set(references.flatMap(({ marker, number }) => (number ? [marker] : [])));
  let markers = 0;
  const revealed = mapTexts(record, (text, isNumber) => {
    if (isNumber) return undefined;
    const wasNumber = text === MARKER && numbers.has(markers);
    const exact = text.replaceAll(MARKER, () => texts.get(markers++) ?? MARKER);
    return wasNumber && /^-?[1-9]\d*(\.\d+)?$/.test(exact) ? toNumber(exact) : exact;
  });
  return { revealed: revealed as Data, changes };
}

const digests = new Map<string, string>();

/** Slow on purpose, so that a password cannot be guessed from it. The results are cached. */
function digestOf(value: string, salt: string): string {
  const { scryptSync } = process.getBuiltinModule("node:crypto");
  const key = `${salt}.${value}`;
  const digest = digests.get(key) ?? `${salt}.${scryptSync(value, salt, 12).toString("base64url")}`;
  digests.set(key, digest);
  return digest;
}
