// The values of a condition, and how they compare. The library's numbers are doubles, and its text is compared untrimmed.
import { data } from "@actions/expressions";
import { equals, greaterThan, lessThan } from "@actions/expressions/result";
import { type ExactNumber, isExactNumber, type Json } from "@wavework/sdk";
import { compareNumbers, type JsonNumber, readNumber } from "../spec/numbers.ts";
import { isMap } from "../spec/values.ts";

type Data = data.ExpressionData;

export function toData(value: Json): Data {
  if (isExactNumber(value)) return new ExactNumberData(value);
  if (isMap(value)) return new JsonDictionary(value);
  if (!Array.isArray(value)) return data.reviver("", value);
  const list = new data.Array();
  for (const item of value) list.add(toData(item));
  return list;
}

export function fromData(value: Data): Json {
  if (value instanceof ExactNumberData) return value.exact;
  if (value instanceof JsonDictionary) return value.map;
  if (value instanceof data.Array) return value.values().map(fromData);
  return "value" in value ? value.value : null;
}

/** The text without the white space around it, such as the line feed that ends an answer or a file. */
export const trimmed = (value: Data): Data =>
  value instanceof data.StringData ? new data.StringData(value.value.trim()) : value;

/** Below zero if `left` is the smaller, zero if the two are equal, above zero if it is the larger, and else NaN. */
export function compare(left: Data, right: Data): number {
  const [a, b] = [trimmed(left), trimmed(right)];
  if (a instanceof data.NumberData || b instanceof data.NumberData) {
    const [numberA, numberB] = [numberIn(a), numberIn(b)];
    if (numberA !== undefined && numberB !== undefined) return compareNumbers(numberA, numberB);
  }
  if (equals(a, b)) return 0;
  if (lessThan(a, b)) return -1;
  return greaterThan(a, b) ? 1 : Number.NaN;
}

function numberIn(value: Data): JsonNumber | undefined {
  if (value instanceof ExactNumberData) return value.exact;
  const isReadable = value instanceof data.NumberData || value instanceof data.StringData;
  return isReadable ? readNumber(String(value.value)) : undefined;
}

class ExactNumberData extends data.NumberData {
  readonly exact: ExactNumber;

  constructor(exact: ExactNumber) {
    super(exact.valueOf());
    this.exact = exact;
  }

  override coerceString(): string {
    return this.exact.text;
  }
}

/** The library's dictionary loses keys such as `constructor`, and one of two keys that differ only in case. */
export class JsonDictionary extends data.Dictionary {
  readonly map: Record<string, Json>;

  constructor(map: Record<string, Json>) {
    super();
    this.map = map;
  }

  override get(key: string): Data | undefined {
    const name = Object.hasOwn(this.map, key)
      ? key
      : Object.keys(this.map).find((other) => other.toLowerCase() === key.toLowerCase());
    return name === undefined ? undefined : toData(this.map[name] ?? null);
  }

  override values(): Data[] {
    return Object.values(this.map).map(toData);
  }

  override pairs() {
    return Object.entries(this.map).map(([key, value]) => ({ key, value: toData(value) }));
  }
}
