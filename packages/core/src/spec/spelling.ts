import { isExactNumber, type Json, type JsonSchema } from "@wavework/sdk";
import { isNumber, readNumber } from "./numbers.ts";
import { asList, isMap, own } from "./values.ts";

type Container = Json[] | Record<string, Json>;

/** For each list or map, how its numbers and booleans were written, where JSON would write them otherwise. */
const spellings = new WeakMap<object, Map<string, string>>();

export function noteSpelling(container: object, key: string, text: string | undefined): void {
  if (text !== undefined) spellings.set(container, (spellings.get(container) ?? new Map()).set(key, text));
}

export const spellingOf = (container: object, key: string): string | undefined => spellings.get(container)?.get(key);

function mapEntries(container: Container, change: (value: Json, key: string) => Json): Container {
  const copy = Array.isArray(container)
    ? container.map((value, index) => change(value, String(index)))
    : Object.fromEntries(Object.entries(container).map(([key, value]) => [key, change(value, key)]));
  for (const [key, text] of spellings.get(container) ?? []) noteSpelling(copy, key, text);
  return copy;
}

const isContainer = (value: Json): value is Container => Array.isArray(value) || isMap(value);

/** YAML reads a postcode, a phone number or a hash as a number: `00501`, `+4930123`, `0x1F`. JSON never would. */
const CODE = /^(\+|-?0[\dxo])/;

/** The number that `spelling` stands for, where the double that YAML made of it is only near. */
function exactly(number: number, spelling: string): Json {
  const read = readNumber(spelling);
  return isExactNumber(read) ? read : number;
}

/**
 * YAML's value as data that is headed for text. A number that would be written otherwise, such as `3.10` or `007`,
 * is text; one that is only too long for a double is an `ExactNumber`. Here and below, `spelling` is that of
 * `value` itself, which only the list or map that holds it knows.
 */
export function keepSpellings(value: Json, spelling?: string): Json {
  if (isContainer(value)) return mapEntries(value, (entry, key) => keepSpellings(entry, spellingOf(value, key)));
  if (typeof value !== "number" || spelling === undefined) return value;
  const number = exactly(value, spelling);
  return String(number) === spelling ? number : spelling;
}

/**
 * YAML's value as data that is headed for a program, to which `0.50` is a number. Long numbers are exact, and a code
 * such as `00501` is text unless the schema wants a number there.
 */
export function exactData(value: Json, schema: JsonSchema = {}, spelling?: string): Json {
  const walk = (entry: Json, schemas: JsonSchema[], spelling?: string): Json => {
    if (isContainer(entry))
      return mapEntries(entry, (inner, key) => walk(inner, schemasAt(schemas, entry, key), spellingOf(entry, key)));
    if (typeof entry !== "number" || spelling === undefined) return entry;
    const wantsNumber = typesIn(schemas).some((type) => type === "number" || type === "integer");
    return CODE.test(spelling) && !wantsNumber ? spelling : exactly(entry, spelling);
  };
  return walk(value, branches(schema), spelling);
}

/** What a spec hands to a plugin, read as the plugin's schema wants it. */
export function asOptions(value: Json, schema: JsonSchema, spelling?: string): Json {
  return exactData(respell(value, schema, { spelling }), schema, spelling);
}

const typesIn = (schemas: JsonSchema[]): unknown[] => schemas.flatMap(({ type }) => asList(type));

/** A schema and its alternatives. */
export const branches = (schema: unknown): JsonSchema[] =>
  isMap(schema) ? [schema, ...[schema.anyOf, schema.oneOf, schema.allOf].flatMap(asList).flatMap(branches)] : [];

/** The schemas for what a container holds under `key`. */
export function schemasAt(schemas: JsonSchema[], container: Container, key: string): JsonSchema[] {
  return schemas.flatMap(({ items, properties, additionalProperties }) =>
    branches(
      Array.isArray(container) ? items : (own(isMap(properties) ? properties : {}, key) ?? additionalProperties),
    ),
  );
}

/**
 * A copy in which each number or boolean that stands where the schema wants text is that text, as it was written.
 * `standIn` may give text for a map that stands in such a place.
 */
export function respell(
  value: Json,
  schema: JsonSchema,
  { standIn, spelling }: { standIn?: (map: Json) => string | undefined; spelling?: string } = {},
): Json {
  const walk = (entry: Json, schemas: JsonSchema[], spelling?: string): Json => {
    if (entry === null || typeof entry === "string" || schemas.length === 0) return entry;
    const types = typesIn(schemas);
    const wantsText = (...others: string[]) => types.includes("string") && !others.some((one) => types.includes(one));
    if (isNumber(entry)) return wantsText("number", "integer") ? (spelling ?? String(entry)) : entry;
    if (typeof entry === "boolean") return wantsText("boolean") ? (spelling ?? String(entry)) : entry;
    return (
      (wantsText("object") ? standIn?.(entry) : undefined) ??
      mapEntries(entry, (inner, key) => walk(inner, schemasAt(schemas, entry, key), spellingOf(entry, key)))
    );
  };
  return walk(value, branches(schema), spelling);
}
