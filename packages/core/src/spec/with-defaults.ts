import { cloneJson, type Json, type JsonSchema } from "@wavework/sdk";
import { plainlyFits } from "./check-options.ts";
import { validatorFor } from "./json-schema.ts";

const hasDefaults = new WeakMap<JsonSchema, boolean>();

/**
 * Options with their schema's defaults filled in. Throws if what their placeholders gave doesn't fit the schema.
 * Loads ajv only if there are defaults, or if the quick check cannot tell that the options fit.
 */
export async function withDefaults(schema: JsonSchema | undefined, options: Json): Promise<Json> {
  if (!schema) return options;
  if (!hasDefaults.has(schema)) hasDefaults.set(schema, JSON.stringify(schema).includes('"default":'));
  const fits = plainlyFits(options, schema) || (await validatorFor(schema))(options);
  if (fits !== true && fits.length > 0) throw new Error(`its options are not valid once filled in: ${fits.join("; ")}`);
  if (!hasDefaults.get(schema)) return options;
  const filled = cloneJson(options);
  (await validatorFor(schema, { defaults: true }))(filled);
  return filled;
}
