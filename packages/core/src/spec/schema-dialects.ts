// What OpenAPI, Pydantic and draft-04 say in their own way, in the words of today's JSON Schema.
import { isExactNumber, type Json, type JsonSchema, stringifyJson } from "@wavework/sdk";
import { isNumber } from "./numbers.ts";
import { asOptions, spellingOf } from "./spelling.ts";
import { asList, isMap } from "./values.ts";

type Schema = Record<string, Json>;

/** Keywords that hold schemas by name. `schemas` is under OpenAPI's `components`. */
export const BY_NAME = /^(properties|patternProperties|dependentSchemas|dependencies|\$defs|definitions|schemas)$/;
/** Keywords that hold no schema, whatever their values look like. */
export const DATA = /^(const|default|enum|examples?|dependentRequired|discriminator|xml|externalDocs|x-.*)$/;

/** These keywords say nothing of which values are valid, and some providers refuse them. */
const HINTS = ["discriminator", "xml", "externalDocs"];
const COMBINING = ["$ref", "allOf", "anyOf", "oneOf"];
/** Pydantic leaves a bound under its own name where the field is a union, or has a validator. */
const BOUNDS = { ge: "minimum", le: "maximum", gt: "exclusiveMinimum", lt: "exclusiveMaximum" };
const COUNT = /^(min|max)(Length|Items|Properties|Contains)$/;

/** A copy in which `change` has been applied to every schema, innermost first. `change` alters the copy. */
function mapSchemas(value: Json, change: (copy: Schema, original: Schema) => void): Json {
  if (Array.isArray(value)) return value.map((item) => mapSchemas(item, change));
  if (!isMap(value)) return value;
  const mapValues = (map: Schema, each: (entry: Json, key: string) => Json) =>
    Object.fromEntries(Object.entries(map).map(([key, entry]) => [key, each(entry, key)]));
  const copy = mapValues(value, (inner, keyword) => {
    if (DATA.test(keyword)) return inner;
    if (BY_NAME.test(keyword) && isMap(inner)) return mapValues(inner, (each) => mapSchemas(each, change));
    return mapSchemas(inner, change);
  });
  change(copy, value);
  return copy;
}

/** A schema that is already standard comes back the same, so its hash in stored runs still matches. */
export function standardSchema(schema: JsonSchema): JsonSchema {
  const refersByName = /"\$ref":"(?!#\/|#")/.test(stringifyJson(schema));
  return mapSchemas(schema as Schema, (part) => {
    // Generators put an `id` on every part, and as `$id` each would move the root of the references below it.
    if (refersByName && typeof part.id === "string") part.$id = part.id;
    for (const keyword of ["id", ...HINTS]) delete part[keyword];
    convertExclusive(part, "exclusiveMinimum", "minimum");
    convertExclusive(part, "exclusiveMaximum", "maximum");
    convertBounds(part);
    convertNullable(part);
    for (const [keyword, value] of Object.entries(part)) {
      if (COUNT.test(keyword) && isExactNumber(value)) part[keyword] = value.valueOf();
    }
  }) as JsonSchema;
}

function convertExclusive(schema: Schema, exclusive: string, inclusive: string): void {
  const [flag, limit] = [schema[exclusive], schema[inclusive]];
  if (typeof flag !== "boolean") return;
  delete schema[exclusive];
  if (!flag || limit === undefined) return;
  schema[exclusive] = limit;
  delete schema[inclusive];
}

function convertBounds(schema: Schema): void {
  for (const [theirs, ours] of Object.entries(BOUNDS)) {
    const limit = schema[theirs];
    delete schema[theirs];
    if (isNumber(limit)) schema[ours] = limit;
  }
}

function convertNullable(schema: Schema): void {
  const { nullable } = schema;
  delete schema.nullable;
  if (nullable !== true) return;
  if (schema.type !== undefined) schema.type = [...new Set([...asList(schema.type), "null"])];
  if (Array.isArray(schema.enum)) schema.enum = [...new Set([...schema.enum, null])];
  const combined = Object.entries(schema).filter(([keyword]) => COMBINING.includes(keyword));
  if (combined.length === 0) return;
  for (const [keyword] of combined) delete schema[keyword];
  schema.anyOf = [Object.fromEntries(combined), { type: "null" }];
}

/** A schema from a YAML file, with its long numbers exact, and `enum: [3.10]` as text where only text is valid. */
export function schemaAsWritten(schema: Schema): JsonSchema {
  return mapSchemas(schema, (part, written) => {
    for (const [keyword, value] of Object.entries(written)) {
      if (!DATA.test(keyword) && typeof value !== "number") continue;
      part[keyword] = asOptions(value, schemaOfKeyword(keyword, written.type), spellingOf(written, keyword));
    }
  }) as JsonSchema;
}

/** What the value of a keyword must be, in a schema for this `type`. */
function schemaOfKeyword(keyword: string, type: Json | undefined): JsonSchema {
  if (keyword === "enum") return { items: { type } };
  return DATA.test(keyword) ? { type } : { type: "number" };
}
