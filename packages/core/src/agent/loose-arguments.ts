import { isExactNumber, type Json, type JsonSchema } from "@wavework/sdk";
import { jsonOrNothing } from "../spec/data-text.ts";
import { branches } from "../spec/spelling.ts";
import { asList, isMap, own } from "../spec/values.ts";

const typesOf = (schema: unknown): unknown[] => branches(schema).flatMap(({ type }) => asList(type));

function typeNamesOf(value: Json): string[] {
  if (value === null) return ["null"];
  if (Array.isArray(value)) return ["array"];
  if (typeof value === "number" || isExactNumber(value)) return ["number", "integer"];
  return [typeof value];
}

/**
 * A tool's arguments as a model must have meant them, where it gave the wrong type: `"2"` for 2, 2 for `"2"`, a list
 * as JSON text, and null or empty text for an argument that it means to leave out.
 */
export function asMeant(value: Json, schema: unknown): Json {
  const types = typesOf(schema);
  const fits = (each: Json) => typeNamesOf(each).some((name) => types.includes(name));
  if (types.length > 0 && !fits(value)) {
    const isScalar = typeof value !== "object" || isExactNumber(value);
    if (typeof value !== "string") return isScalar && types.includes("string") ? String(value) : value;
    const read = jsonOrNothing(/^\s*(true|false)\s*$/i.test(value) ? value.toLowerCase() : value);
    return read !== undefined && fits(read) ? asMeant(read, schema) : value;
  }

  const shapes = branches(schema);
  if (Array.isArray(value)) return value.map((item) => asMeant(item, shapes.find(({ items }) => items)?.items));
  const shape = shapes.find(({ properties }) => properties);
  return shape && isMap(value) ? fieldsAsMeant(value, shape) : value;
}

function fieldsAsMeant(fields: Record<string, Json>, { properties, required }: JsonSchema): Json {
  const entries = Object.entries(fields).flatMap(([name, value]) => {
    const schema = isMap(properties) ? own(properties, name) : undefined;
    const types = typesOf(schema);
    const isNothing =
      (value === null && !types.includes("null")) ||
      ((value === "" || value === "null") && types.length > 0 && !types.includes("string"));
    return isNothing && !asList(required).includes(name) ? [] : [[name, asMeant(value, schema)]];
  });
  return Object.fromEntries(entries);
}
