import type { JsonSchema } from "@wavework/sdk";
import type { ErrorObject, ValidateFunction } from "ajv";
import { badKeyOf, distinctErrors, pathOf } from "./schema-errors.ts";
import { pathText } from "./source.ts";
import { describe } from "./values.ts";

const MOST_MESSAGES = 20;

const compiled = {
  plain: new WeakMap<JsonSchema, Promise<ValidateFunction>>(),
  filling: new WeakMap<JsonSchema, Promise<ValidateFunction>>(),
};

/** ajv's own validator, with verbose errors. Rejects if the schema cannot be compiled. */
export function compileSchema(schema: JsonSchema, defaults = false): Promise<ValidateFunction> {
  const cache = defaults ? compiled.filling : compiled.plain;
  const validate = cache.get(schema) ?? import("./ajv.ts").then(({ compile }) => compile(schema, defaults));
  cache.set(schema, validate);
  return validate;
}

/** A function that lists what is wrong with a value. With `defaults`, it also fills those in, in place. */
export async function validatorFor(
  schema: JsonSchema,
  options?: { defaults?: boolean },
): Promise<(value: unknown) => string[]> {
  const validate = await compileSchema(schema, options?.defaults);
  return (value) => {
    if (validate(value)) return [];
    const errors = distinctErrors((validate.errors ?? []).slice(0, MOST_MESSAGES * 10));
    return [...new Set(errors.map((error) => sentence(error, value)))].slice(0, MOST_MESSAGES);
  };
}

function sentence(error: ErrorObject, root: unknown): string {
  const { keyword, params, data, message } = error;
  const where = pathText(pathOf(error, root)) || "the value";
  const key = badKeyOf(error);
  if (key !== undefined) return `${where} must not have the property ${describe(key)}`;
  if (keyword === "required") return `${where} must have the property "${params.missingProperty}"`;
  if (keyword === "const") return `${where} must be ${JSON.stringify(params.allowedValue)}`;
  if (keyword === "enum")
    return `${where} must be one of ${JSON.stringify(params.allowedValues)}, not ${describe(data)}`;
  if (keyword !== "type") return `${where} ${message}`;
  const got =
    typeof data !== "object" ? describe(data) : data === null ? "null" : Array.isArray(data) ? "an array" : "an object";
  return `${where} must be of type ${[params.type].flat().join(" or ")}, not ${got}`;
}
