import { isExactNumber, type Json, type JsonSchema } from "@wavework/sdk";
import type { ErrorObject } from "ajv";
import { messageOf } from "../diagnostics/diagnostic.ts";
import { compileSchema } from "./json-schema.ts";
import type { Path } from "./locate.ts";
import { badKeyOf, distinctErrors, pathOf, reportError } from "./schema-errors.ts";
import { report, type Spot } from "./source.ts";
import { respell } from "./spelling.ts";
import { asList, isMap, isSecretName, own } from "./values.ts";

const SECRET = "{secret}";
const ABOUT_TEXT = /^(pattern|format|enum|const|minLength|maxLength)$/;

/**
 * Checks what a spec hands to a plugin against the plugin's `input` schema. `spotOf` says where each part was written.
 * A secret, or text with a placeholder, is not known until the run, so it need only be text; the parts for which
 * `isUnknown` holds may be anything.
 */
export async function checkOptions(
  value: Json,
  input: JsonSchema,
  spotOf: (path: Path) => Spot,
  isUnknown?: (path: Path) => boolean,
): Promise<void> {
  const schema = closed(input);
  const data = respell(value, schema, { standIn: (map) => (isSecretName(map) ? SECRET : undefined) });
  if (plainlyFits(data, schema)) return;
  try {
    const errorsIn = await compileSchema(schema);
    for (const error of distinctErrors(errorsIn(data)).filter((each) => !isKnownOnlyAtRun(each))) {
      const path = pathOf(error, data);
      if (isUnknown?.(path)) continue;
      const key = badKeyOf(error);
      const { source, path: written } = spotOf(key === undefined ? path : [...path, key]);
      reportError(error, { source, path: key === undefined ? written : written.slice(0, -1) });
    }
  } catch (error) {
    report(spotOf([]), `the plugin's schema for this cannot be used: ${messageOf(error)}`);
  }
}

/** The keywords by which a schema may allow keys beyond its `properties`. */
const OPENS = /^((additional|pattern|unevaluated)Properties|propertyNames|(all|any|one)Of|\$ref|if|dependen\w+)$/;
const closedSchemas = new WeakMap<JsonSchema, JsonSchema>();

/** A schema that lists `properties` and says nothing of other keys takes none: they would be misspelt options. */
function closed(schema: JsonSchema): JsonSchema {
  const known = closedSchemas.get(schema);
  if (known) return known;
  const { properties, items, required } = schema;
  const copy = { ...schema, ...(isMap(items) && { items: closed(items) }) };
  if (isMap(properties) && !Object.keys(schema).some((keyword) => OPENS.test(keyword))) {
    const listed = Object.entries(properties).map(([name, each]) => [name, isMap(each) ? closed(each) : each]);
    const all = Object.fromEntries([...asList(required).map((name) => [name, true]), ...listed]);
    Object.assign(copy, { properties: all, additionalProperties: false });
  }
  closedSchemas.set(schema, copy);
  return copy;
}

const isKnownOnlyAtRun = ({ keyword, data }: ErrorObject) =>
  ABOUT_TEXT.test(keyword) &&
  typeof data === "string" &&
  /\{(secret|previous|item|inputs|tasks)[.}]|<previous>/.test(data);

/** True only for a value that surely fits. It knows the commonest keywords, which spares most specs ajv's compiler. */
export function plainlyFits(value: Json, schema: unknown): boolean {
  if (!isMap(schema)) return schema === true || schema === undefined;
  if (isExactNumber(value)) return false;
  const type = Array.isArray(value) ? "array" : value === null ? "null" : typeof value;
  const entries = isMap(value) ? Object.entries(value) : [];
  const properties = isMap(schema.properties) ? schema.properties : {};
  return Object.entries(schema).every(([keyword, rule]) => {
    switch (keyword) {
      case "title":
      case "description":
      case "default":
        return true;
      case "type":
        return asList(rule).some((name) => name === type || (name === "integer" && Number.isInteger(value)));
      case "enum":
        return asList(rule).includes(value);
      case "anyOf":
        return asList(rule).some((option) => plainlyFits(value, option));
      case "minLength":
        return typeof value !== "string" || (rule === 1 && value !== "");
      case "minItems":
        return !Array.isArray(value) || value.length >= Number(rule);
      case "items":
        return !Array.isArray(value) || value.every((item) => plainlyFits(item, rule));
      case "required":
        return !isMap(value) || asList(rule).every((name) => Object.hasOwn(value, String(name)));
      case "properties":
        return entries.every(([name, entry]) => plainlyFits(entry, own(properties, name)));
      case "additionalProperties":
        return entries.every(([name, entry]) => Object.hasOwn(properties, name) || plainlyFits(entry, rule));
      default:
        return false;
    }
  });
}
