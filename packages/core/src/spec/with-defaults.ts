import type { Json, JsonSchema } from "@wavework/sdk";
import { validatorFor } from "./json-schema.ts";

const hasDefaults = new WeakMap<JsonSchema, boolean>();

/** Options that were validated with the spec, with their schema's defaults filled in. Loads ajv only if there are any. */
export async function withDefaults(schema: JsonSchema | undefined, options: Json): Promise<Json> {
  if (!schema) return options;
  if (!hasDefaults.has(schema)) hasDefaults.set(schema, JSON.stringify(schema).includes('"default":'));
  if (!hasDefaults.get(schema)) return options;
  const filled = structuredClone(options);
  (await validatorFor(schema, { defaults: true }))(filled);
  return filled;
}
