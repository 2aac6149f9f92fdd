import type { Json } from "@wavework/sdk";
import { type Diagnostic, Refusal } from "../diagnostics/diagnostic.ts";
import { suggest } from "../diagnostics/nearest.ts";
import { type Reading, readList, readMap } from "./data-text.ts";
import { isNumber, readNumber } from "./numbers.ts";
import type { SpecFile } from "./schema.ts";
import { inside, report, type Written } from "./source.ts";
import type { InputSpec } from "./spec.ts";
import { keepSpellings, spellingOf } from "./spelling.ts";
import { describe, isMap, own } from "./values.ts";

type InputType = InputSpec["type"];

const WANTED: Record<InputType, { noun: string; fix: string; fits(value: Json): boolean }> = {
  string: {
    noun: "text",
    fix: "give text, or declare it with type: list or type: object",
    fits: (value) => typeof value === "string",
  },
  number: { noun: "a number", fix: "write it like 1200 or 0.5", fits: isNumber },
  boolean: { noun: "true or false", fix: "write true or false", fits: (value) => typeof value === "boolean" },
  list: { noun: "a list", fix: 'write it like ["a", "b"], or one item a line', fits: Array.isArray },
  object: { noun: "a map", fix: 'write it like {"name": "value"}', fits: isMap },
};

/** The values that a run starts with. Refuses all that are missing, unknown or of the wrong type at once. */
export function resolveInputs(declared: Record<string, InputSpec>, given: Record<string, Json>): Record<string, Json> {
  const diagnostics: Diagnostic[] = [];
  for (const name of Object.keys(given))
    if (!Object.hasOwn(declared, name)) diagnostics.push(unknownInput(name, declared));
  const entries = Object.entries(declared).map(([name, input]) => {
    const raw = own(given, name) ?? undefined;
    // An empty cell of a table is no number, so it leaves the default in place.
    const absent = raw === undefined || (raw === "" && input.type !== "string" && input.default !== undefined);
    const value = absent ? input.default : asType(input.type, raw);
    if (value !== undefined) return [name, value];
    const about = input.description ? ` (${input.description.trim()})` : "";
    diagnostics.push(
      absent
        ? { message: `the input "${name}" is missing${about}`, fix: `give it with -i ${name}=VALUE or -f ${name}=FILE` }
        : illTyped(name, input.type, raw),
    );
    return [name, null];
  });
  if (diagnostics.length > 0) throw new Refusal(diagnostics);
  return Object.fromEntries(entries);
}

export const unknownInput = (name: string, declared: Record<string, InputSpec>): Diagnostic => ({
  message: `the spec has no input "${name}"`,
  fix: suggest(name, Object.keys(declared)) ?? `declare it: inputs: { ${name}: {} }`,
});

/** Why `asType` returns nothing for this value. */
export function illTyped(name: string, type: InputType, value: Json): Diagnostic {
  const wanted = `the input "${name}" must be ${WANTED[type].noun}`;
  const reading = read(type, value);
  if ("cause" in reading) return { message: `${wanted}: ${reading.cause}`, fix: reading.fix ?? WANTED[type].fix };
  return { message: `${wanted}, not ${describe(reading.value)}`, fix: WANTED[type].fix };
}

/** A value as the declared type, if it can be read as one. */
export function asType(type: InputType, value: Json): Json | undefined {
  const reading = read(type, value);
  return "value" in reading && WANTED[type].fits(reading.value) ? reading.value : undefined;
}

const BOOLEANS = { true: true, yes: true, 1: true, false: false, no: false, 0: false };

/** Converts a value towards a type. What cannot be converted stays as it is. */
function read(type: InputType, value: Json): Reading {
  if (typeof value !== "string") {
    const isScalar = isNumber(value) || typeof value === "boolean";
    return { value: type === "string" && isScalar ? String(value) : value };
  }
  switch (type) {
    case "string":
      return { value };
    case "number":
      return { value: readNumber(value.trim()) ?? value };
    case "boolean":
      return { value: own(BOOLEANS, value.trim().toLowerCase()) ?? value };
    case "list":
      return readList(value);
    case "object":
      return readMap(value);
  }
}

/** The entry of a YAML map that gives an input its value, with no spelling and no digit lost. */
export function writtenInput(map: Record<string, Json>, key: string, type: InputType | undefined): Json {
  const value = own(map, key) ?? null;
  const spelling = spellingOf(map, key);
  if (spelling === undefined) return keepSpellings(value);
  return type === "number" ? (readNumber(spelling) ?? value) : spelling;
}

/** A spec's `inputs`, each with its type and a default of that type. */
export function declaredInputs({ value: spec, at }: Written<SpecFile>): Record<string, InputSpec> {
  const entries = Object.entries(spec.inputs ?? {}).map(([name, entry]): [string, InputSpec] => {
    const { default: written, type = "string", ...rest } = entry ?? {};
    if (!entry || written === undefined) return [name, { ...rest, type }];
    const value = asType(type, writtenInput(entry, "default", type));
    if (value === undefined) {
      const { message, fix } = illTyped(name, type, written);
      report(
        inside(at, "inputs", name, "default"),
        message,
        written === null ? 'write "" for empty text, or remove it' : fix,
      );
    }
    return [name, { ...rest, type, default: value ?? null }];
  });
  return Object.fromEntries(entries);
}
