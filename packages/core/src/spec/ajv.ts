// Only json-schema.ts imports this, and only on demand: ajv's compiler is slow to load.
import type { JsonSchema } from "@wavework/sdk";
import type { ValidateFunction } from "ajv";
import { Ajv2019 } from "ajv/dist/2019.js";
import { Ajv2020 } from "ajv/dist/2020.js";
import { fullFormats } from "ajv-formats/dist/formats.js";
import { schemaPattern } from "./pattern.ts";

export function compile(schema: JsonSchema, useDefaults: boolean): ValidateFunction {
  // An instance for each schema, so that no `$id` clashes and nothing outlives its schema.
  const compileAs = (Dialect: typeof Ajv2019 | typeof Ajv2020) =>
    new Dialect({
      allErrors: true,
      verbose: true,
      strict: false,
      strictNumbers: true,
      logger: false,
      meta: false,
      validateSchema: false,
      ownProperties: true,
      multipleOfPrecision: 9,
      useDefaults,
      formats: fullFormats,
      code: { regExp: Object.assign((source: string) => schemaPattern(source), { code: "schemaPattern" }) },
    })
      .removeKeyword("id")
      .compile({ ...schema, $async: false });
  try {
    return compileAs(Ajv2020);
  } catch {
    // The earlier drafts differ only in a list as `items`, whatever `$schema` claims.
    return compileAs(Ajv2019);
  }
}
