// Stored data has a marker in each secret's place, and beside it a reference by which the secret can be put back.
// The references are apart from the text, so no text can spell one.
import { isMap } from "../spec/values.ts";
import { escaped, MARKER, type Match, type Redactor, textAround } from "./redactor.ts";

export interface SecretReference {
  /** Which of the data's markers it is, counted from 0 in the order of the JSON. */
  marker: number;
  name: string;
  /** Of the whole value, as `SALT.HASH`. */
  digest: string;
  escapes?: number;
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

/** A copy of a record with each of its texts changed, in the order of its JSON. */
function mapTexts<Data extends object>(record: Data, change: (text: string) => string): Data {
  function map(value: unknown): unknown {
    if (typeof value === "string") return change(value);
    if (Array.isArray(value)) return value.map(map);
    if (!isMap(value)) return value;
    const entries = Object.entries(value).map(([key, entry]) => [
      key.length < SHORTEST_SECRET_KEY ? key : change(key),
      map(entry),
    ]);
    return Object.fromEntries(entries);
  }
  const fields = Object.entries(record).map(([name, value]) => [name, STRUCTURE.has(name) ? value : map(value)]);
  return Object.fromEntries(fields);
}

/** A record with its secrets redacted, and their references. It is the very same record if it holds none. */
export function hideSecrets<Data extends object>(
  record: Data,
  redactor: Redactor,
): { hidden: Data; references?: SecretReference[] } {
  const references: SecretReference[] = [];
  let markers = 0;
  const hidden = mapTexts(record, (text) => {
    const matches = redactor.matches(text);
    const kept = textAround(text, matches);
    for (const [index, part] of kept.entries()) {
      markers += part.split(MARKER).length - 1;
      const match = matches[index];
      if (match) references.push(referenceTo(match, markers++));
    }
    return kept.join(MARKER);
  });
  return references.length ? { hidden, references } : { hidden: record };
}

function referenceTo({ text, secret, escapes }: Match, marker: number): SecretReference {
  const whole = escaped(secret.value, escapes);
  const start = whole.indexOf(text);
  return {
    marker,
    name: secret.name,
    digest: digestOf(secret.value),
    escapes: escapes || undefined,
    slice: text === whole ? undefined : [start, start + text.length],
  };
}

/**
 * A record with its secrets put back, as far as their variables still hold them. With `takeNewValues`, a variable
 * that now holds another value gives that one.
 */
export function revealSecrets<Data extends object>(
  { secrets: references, ...record }: WithReferences<Data>,
  redactor: Redactor,
  { takeNewValues = false } = {},
): { revealed: Data; changes: SecretChange[] } {
  const changes: SecretChange[] = [];
  if (!references) return { revealed: record as Data, changes };

  function textFor({ name, digest, escapes = 0, slice }: SecretReference): string {
    const value = redactor.valueOf(name);
    const [salt] = digest.split(".");
    if (value !== undefined && digestOf(value, salt) === digest) return escaped(value, escapes).slice(...(slice ?? []));
    const canReplace = value !== undefined && takeNewValues && !slice;
    const otherwise = value === undefined ? "unset" : "differs";
    changes.push({ name, change: canReplace ? "replaced" : otherwise });
    return canReplace ? escaped(value, escapes) : MARKER;
  }

  const texts = new Map(references.map((reference) => [reference.marker, textFor(reference)]));
  let markers = 0;
  const revealed = mapTexts(record, (text) => text.replaceAll(MARKER, () => texts.get(markers++) ?? MARKER));
  return { revealed: revealed as Data, changes };
}

const digests = new Map<string, string>();
let ownSalt: string | undefined;

/** Slow on purpose, so that a password cannot be guessed from it. Each is worked out once. */
function digestOf(value: string, givenSalt?: string): string {
  const { randomBytes, scryptSync } = process.getBuiltinModule("node:crypto");
  ownSalt ??= randomBytes(12).toString("base64url");
  const salt = givenSalt ?? ownSalt;
  const key = `${salt}.${value}`;
  const digest = digests.get(key) ?? `${salt}.${scryptSync(value, salt, 12).toString("base64url")}`;
  digests.set(key, digest);
  return digest;
}
