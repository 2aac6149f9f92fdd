import { type JsonSchema, stringifyJson } from "@wavework/sdk";
import type { ErrorObject } from "ajv";
import type { Validator } from "./ajv.ts";
import { badKeyOf, distinctErrors, pathOf } from "./schema-errors.ts";
import { pathText } from "./source.ts";
import { describe, holderOf, isMap } from "./values.ts";

const MAX_MESSAGES = 20;

const compiled = {
  plain: new WeakMap<JsonSchema, Promise<Validator>>(),
  filling: new WeakMap<JsonSchema, Promise<Validator>>(),
};

/** Rejects if the schema cannot be compiled. */
export function compileSchema(schema: JsonSchema, defaults = false): Promise<Validator> {
  const cache = defaults ? compiled.filling : compiled.plain;
  const validate = cache.get(schema) ?? import("./ajv.ts").then(({ compile }) => compile(schema, defaults));
  cache.set(schema, validate);
  return validate;
}

/**
 * A function that lists what is wrong with a value. With `defaults`, it also fills those in, in place. With `capitals`,
 * it puts right a choice that differs only in those, as some models write it.
 */
export async function validatorFor(
  schema: JsonSchema,
  options?: { defaults?: boolean; capitals?: boolean },
): Promise<(value: unknown) => string[]> {
  const errorsIn = await compileSchema(schema, options?.defaults);
  return (value) => {
    let found = errorsIn(value);
    if (options?.capitals && found.filter((error) => fixCapitals(value, error)).length) found = errorsIn(value);
    const errors = distinctErrors(found.slice(0, MAX_MESSAGES * 10));
    return [...new Set(errors.map((error) => sentence(error, value)))].slice(0, MAX_MESSAGES);
  };
}

function fixCapitals(root: unknown, error: ErrorObject): boolean {
  const { keyword, params, data } = error;
  if (keyword !== "enum" || typeof data !== "string") return false;
  const isSame = (choice: unknown) => typeof choice === "string" && choice.toLowerCase() === data.toLowerCase();
  const [meant, other] = (params.allowedValues as unknown[]).filter(isSame);
  const path = pathOf(error, root);
  const holder = holderOf(root, path);
  return (
    holder !== undefined && meant !== undefined && other === undefined && Reflect.set(holder, path.at(-1) ?? "", meant)
  );
}

function sentence(error: ErrorObject, root: unknown): string {
  const { keyword, params, data, message } = error;
  const where = pathText(pathOf(error, root)) || "the value";
  const key = badKeyOf(error);
  if (key !== undefined) return `${where} must not have the property ${describe(key)}`;
  if (keyword === "required") return `${where} must have the property "${params.missingProperty}"`;
  if (keyword === "const") return `${where} must be ${stringifyJson(params.allowedValue)}`;
  if (keyword === "enum")
    return `${where} must be one of ${stringifyJson(params.allowedValues)}, not ${describe(data)}`;
  if (keyword !== "type") return `${where} ${message}`;
  return `${where} must be of type ${[params.type].flat().join(" or ")}, not ${inJsonWords(data)}`;
}

function inJsonWords(value: unknown): string {
  if (value === null) return "null";
  if (Array.isArray(value)) return "an array";
  return isMap(value) ? "an object" : describe(value);
}
