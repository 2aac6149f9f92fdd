// JSON in which no number is rounded. Node's own functions do the work unless a number needs more than a double.
import { isSafeNumber, parse, stringify } from "lossless-json";
import type { Json } from "./json.ts";

// A plugin may bring its own copy of this module, so the copies know one another by global symbols.
const BRAND = Symbol.for("wavework.ExactNumber");
const TIMES_WRITTEN = Symbol.for("wavework.ExactNumber.timesWritten");
const shared = globalThis as { [TIMES_WRITTEN]?: number };

/** A JSON number that a double cannot hold, such as an id of 19 digits. */
export class ExactNumber {
  /** The number as JSON writes it. */
  readonly text: string;

  constructor(text: string) {
    if (!/^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i.test(text)) throw new SyntaxError(`${text} is not a JSON number`);
    this.text = text;
    Object.freeze(this);
  }

  toString(): string {
    return this.text;
  }

  /** The nearest double. */
  valueOf(): number {
    return Number(this.text);
  }

  /** `JSON.stringify` can keep the digits only as text. `stringifyJson` writes them as a number. */
  toJSON(): string {
    shared[TIMES_WRITTEN] = (shared[TIMES_WRITTEN] ?? 0) + 1;
    return this.text;
  }
}
Object.defineProperty(ExactNumber.prototype, BRAND, { value: true });

export const isExactNumber = (value: unknown): value is ExactNumber =>
  typeof value === "object" && value !== null && BRAND in value;

/** A double holds any number of up to 15 digits whose exponent has up to two. */
const LONG = /\d[\d.]{15}|\de[+-]?\d{3}/i;
const NUMBER_OUTSIDE_A_WORD = /(?<![\w".-])-?\d+(\.\d+)?(e[+-]?\d+)?/gi;

const fitsDouble = (text: string): boolean => !LONG.test(text) || String(Number(text)) === text || isSafeNumber(text);

/** The value of a number that is written as JSON writes it. */
export const toNumber = (text: string): number | ExactNumber =>
  fitsDouble(text) ? Number(text) : new ExactNumber(text);

/** May be wrong only by saying yes, for digits inside a string. */
function mayNeedExactNumbers(json: string): boolean {
  if (!LONG.test(json)) return false;
  for (const [number] of json.matchAll(NUMBER_OUTSIDE_A_WORD)) if (!fitsDouble(number)) return true;
  return false;
}

/** `JSON.parse`, with an `ExactNumber` for each number that it would round. */
export function parseJson(text: string): Json {
  const value: Json = JSON.parse(text);
  if (!mayNeedExactNumbers(text)) return value;
  return parse(text, null, { parseNumber: toNumber, onDuplicateKey: ({ newValue }) => newValue }) as Json;
}

/** `JSON.stringify`, with each `ExactNumber` written as a number. */
export function stringifyJson(value: unknown, indent?: number): string {
  const before = shared[TIMES_WRITTEN];
  const text = JSON.stringify(value, null, indent);
  if (shared[TIMES_WRITTEN] === before) return text;
  return stringify(value, null, indent, [{ test: isExactNumber, stringify: String }]) as string;
}

/** A deep copy. `structuredClone` would turn an `ExactNumber` into a map. */
export function cloneJson<Value>(value: Value): Value {
  if (typeof value !== "object" || value === null || isExactNumber(value)) return value;
  if (Array.isArray(value)) return value.map(cloneJson) as Value;
  return Object.fromEntries(Object.entries(value).map(([key, entry]) => [key, cloneJson(entry)])) as Value;
}
