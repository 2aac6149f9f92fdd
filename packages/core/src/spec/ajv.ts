// Only json-schema.ts imports this, and only on demand: ajv's compiler is slow to load.
import { type JsonSchema, runWithin, stringifyJson } from "@wavework/sdk";
import type { ErrorObject, ValidateFunction } from "ajv";
import { Ajv2019 } from "ajv/dist/2019.js";
import { Ajv2020 } from "ajv/dist/2020.js";
import { fullFormats } from "ajv-formats/dist/formats.js";
import { exactKeywords, validateExactly } from "./exact-validation.ts";
import { holdsExactNumber } from "./numbers.ts";
import { schemaPattern } from "./pattern.ts";
import { standardSchema } from "./schema-dialects.ts";

/** Returns ajv's verbose errors for a value: none if it is valid. */
export type Validator = (value: unknown) => ErrorObject[];

/** As Pydantic means them: a time needs no zone, and a duration may have a sign and a fraction. */
const FORMATS = {
  ...fullFormats,
  time: fullFormats["iso-time"],
  "date-time": fullFormats["iso-date-time"],
  duration: /^-?P(?!$)((\d+Y)?(\d+M)?(\d+D)?(T(?=\d)(\d+H)?(\d+M)?(\d+(\.\d+)?S)?)?|\d+W)$/,
};

/** Only a schema that matches text pays for a time limit. */
const MATCHES_TEXT = /"(pattern|format)":"|"patternProperties":/;
const MIN_MS = 500;
const CHARACTERS_PER_MS = 500;

export function compile(written: JsonSchema, useDefaults: boolean): Validator {
  const schema = standardSchema(written);
  /** The pattern that is being matched at this moment. */
  let matching: string | undefined;
  const regExp = (source: string) => {
    const pattern = schemaPattern(source);
    const test = (text: string) => {
      matching = source;
      const matches = pattern.test(text);
      matching = undefined;
      return matches;
    };
    // ajv tells patterns apart by their text.
    return { test, toString: () => String(pattern) };
  };

  const plain = holdsExactNumber(schema) ? undefined : compileWith(schema, { useDefaults, regExp, exact: false });
  let exact: ValidateFunction | undefined;
  const exactValidator = () => {
    exact ??= compileWith(schema, { useDefaults, regExp, exact: true });
    return exact;
  };
  if (!plain) exactValidator();

  const matchesText = MATCHES_TEXT.test(stringifyJson(schema));
  return (value) => {
    const validate = plain && !holdsExactNumber(value) ? plain : exactValidator();
    const run = () => (validate === plain ? errorsOf(validate, value) : validateExactly(validate, value));
    if (!matchesText) return run();
    matching = undefined;
    const limit = MIN_MS + Math.floor(stringifyJson(value ?? null).length / CHARACTERS_PER_MS);
    return runWithin(limit, run)?.result ?? [tooSlow(matching)];
  };
}

const errorsOf = (validate: ValidateFunction, value: unknown) => (validate(value) ? [] : (validate.errors ?? []));

function tooSlow(pattern: string | undefined): ErrorObject {
  const rule = pattern === undefined ? "the schema's formats" : `the pattern "${pattern}"`;
  const message = `holds text that takes too long to check against ${rule}, and most likely doesn't match`;
  return { keyword: "timeLimit", instancePath: "", schemaPath: "#", params: {}, message };
}

interface Options {
  useDefaults: boolean;
  regExp(source: string): { test(text: string): boolean };
  /** For values or schemas that hold an ExactNumber. */
  exact: boolean;
}

function compileWith(schema: JsonSchema, { useDefaults, regExp, exact }: Options): ValidateFunction {
  // An instance for each schema, so that no `$id` clashes and nothing outlives its schema.
  const compileAs = (Dialect: typeof Ajv2019 | typeof Ajv2020) => {
    const ajv = new Dialect({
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
      passContext: exact,
      formats: FORMATS,
      code: { regExp: Object.assign(regExp, { code: "schemaPattern" }) },
    });
    ajv.removeKeyword("id");
    for (const definition of exact ? exactKeywords : [])
      ajv.removeKeyword(String(definition.keyword)).addKeyword(definition);
    return ajv.compile({ ...schema, $async: false });
  };
  try {
    return compileAs(Ajv2020);
  } catch {
    // The earlier drafts differ only in a list as `items`, whatever `$schema` claims.
    return compileAs(Ajv2019);
  }
}
