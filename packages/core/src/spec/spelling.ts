import { isExactNumber, type Json, type JsonSchema } from "@wavework/sdk";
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

/** A copy in which `3.10` and `007` have become text, since as numbers they would read otherwise. */
export function keepSpellings(value: Json, depth = 1): Json {
  if (typeof value !== "object" || value === null || isExactNumber(value) || depth === 0) return value;
  return mapEntries(value, (entry, key) => spellingOf(value, key) ?? keepSpellings(entry, depth - 1));
}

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
export function respell(value: Json, schema: JsonSchema, standIn?: (map: Json) => string | undefined): Json {
  const walk = (entry: Json, schemas: JsonSchema[], spelling?: string): Json => {
    if (entry === null || typeof entry === "string" || schemas.length === 0) return entry;
    const types = schemas.flatMap(({ type }) => asList(type));
    const wantsText = (...others: string[]) => types.includes("string") && !others.some((one) => types.includes(one));
    if (typeof entry === "number" || isExactNumber(entry))
      return wantsText("number", "integer") ? (spelling ?? String(entry)) : entry;
    if (typeof entry === "boolean") return wantsText("boolean") ? (spelling ?? String(entry)) : entry;
    return (
      (wantsText("object") ? standIn?.(entry) : undefined) ??
      mapEntries(entry, (inner, key) => walk(inner, schemasAt(schemas, entry, key), spellingOf(entry, key)))
    );
  };
  return walk(value, branches(schema));
}
