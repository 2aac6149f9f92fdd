// ajv knows only doubles. So it is given a copy with a double for each ExactNumber, and the keywords that compare
// values are replaced by ones that look at the original.
import { isExactNumber } from "@wavework/sdk";
import type { ErrorObject, FuncKeywordDefinition, SchemaValidateFunction, ValidateFunction } from "ajv";
import { compareNumbers, isMultipleOf, isNumber, type JsonNumber } from "./numbers.ts";
import { pathOf } from "./schema-errors.ts";
import { isMap } from "./values.ts";

type Fault = Pick<ErrorObject, "message" | "params">;
type Rule = (expected: never, value: unknown) => Fault | undefined;

function areEqual(a: unknown, b: unknown): boolean {
  if (isNumber(a) && isNumber(b)) return compareNumbers(a, b) === 0;
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((item, at) => areEqual(item, b[at]));
  if (!isMap(a) || !isMap(b)) return a === b;
  const keys = Object.keys(a);
  return (
    keys.length === Object.keys(b).length && keys.every((key) => Object.hasOwn(b, key) && areEqual(a[key], b[key]))
  );
}

function bound(comparison: string, holds: (order: number) => boolean): Rule {
  return (limit: JsonNumber, value) => {
    if (!isNumber(value) || holds(compareNumbers(value, limit))) return undefined;
    return { message: `must be ${comparison} ${limit}`, params: { comparison, limit } };
  };
}

const RULES: Record<string, Rule> = {
  minimum: bound(">=", (order) => order >= 0),
  maximum: bound("<=", (order) => order <= 0),
  exclusiveMinimum: bound(">", (order) => order > 0),
  exclusiveMaximum: bound("<", (order) => order < 0),
  multipleOf(multipleOf: JsonNumber, value) {
    if (!isNumber(value) || isMultipleOf(value, multipleOf)) return undefined;
    return { message: `must be multiple of ${multipleOf}`, params: { multipleOf } };
  },
  const(allowedValue: unknown, value) {
    if (areEqual(allowedValue, value)) return undefined;
    return { message: "must be equal to constant", params: { allowedValue } };
  },
  enum(allowedValues: unknown[], value) {
    if (allowedValues.some((allowed) => areEqual(allowed, value))) return undefined;
    return { message: "must be equal to one of the allowed values", params: { allowedValues } };
  },
  uniqueItems(unique: boolean, items) {
    if (!unique || !Array.isArray(items)) return undefined;
    const repeated = items.findIndex((item, index) => items.findIndex((other) => areEqual(item, other)) < index);
    if (repeated < 0) return undefined;
    return { message: `must NOT have duplicate items (item ${repeated} repeats an earlier one)`, params: {} };
  },
};

/** The part of the original that `data` is the copy of. A default that ajv filled in has none. */
function originalOf(data: unknown, instancePath: string, root: unknown): unknown {
  if (typeof data === "string") return data;
  const path = pathOf({ instancePath }, root);
  return path.reduce((holder, key) => (holder as Record<string, unknown> | undefined)?.[key], root) ?? data;
}

/** For a validator that is compiled with `passContext`, and called through `validateExactly`. */
export const exactKeywords = Object.entries(RULES).map(([keyword, rule]): FuncKeywordDefinition => {
  const validate: SchemaValidateFunction = function (this: { root: unknown }, expected, data, _, place) {
    const fault = rule(expected as never, originalOf(data, place?.instancePath ?? "", this.root));
    validate.errors = fault ? [{ keyword, ...fault }] : [];
    return !fault;
  };
  return { keyword, validate };
});

/** The doubles are left only to `type` and `format`, so each must be finite, and whole only if its original is. */
function withDoubles(value: unknown): unknown {
  if (isExactNumber(value)) {
    if (!isMultipleOf(value, 1)) return 0.5;
    return Math.max(-Number.MAX_VALUE, Math.min(value.valueOf(), Number.MAX_VALUE));
  }
  if (Array.isArray(value)) return value.map(withDoubles);
  if (!isMap(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, entry]) => [key, withDoubles(entry)]));
}

function copyDefaults(filled: unknown, original: unknown): void {
  if (!isMap(original) && !Array.isArray(original)) return;
  for (const [key, entry] of Object.entries(filled as object)) {
    if (Object.hasOwn(original, key)) copyDefaults(entry, Reflect.get(original, key));
    else Reflect.set(original, key, entry);
  }
}

export function validateExactly(validate: ValidateFunction, root: unknown): ErrorObject[] {
  const copy = withDoubles(root);
  validate.call({ root }, copy);
  copyDefaults(copy, root);
  return (validate.errors ?? []).map((error) => ({ ...error, data: originalOf(error.data, error.instancePath, root) }));
}
