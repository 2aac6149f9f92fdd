import type { Json } from "@wavework/sdk";
import { type Diagnostic, Refusal } from "../diagnostics/diagnostic.ts";
import { suggest } from "../diagnostics/nearest.ts";
import type { SpecFile } from "./schema.ts";
import { inside, report, type Written } from "./source.ts";
import type { InputSpec } from "./spec.ts";
import { keepSpellings, spellingOf } from "./spelling.ts";
import { describe, isMap, own } from "./values.ts";
import { readYaml } from "./yaml.ts";

type InputType = InputSpec["type"];

const WANTED: Record<InputType, { noun: string; fix: string }> = {
  string: { noun: "text", fix: "give text, or declare it with type: list or type: object" },
  number: { noun: "a number", fix: "write it like 1200 or 0.5, in at most 15 digits" },
  boolean: { noun: "true or false", fix: "write true or false" },
  list: { noun: "a list", fix: 'write it like ["a", "b"], or one item a line' },
  object: { noun: "a map", fix: 'write it like {"name": "value"}' },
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

export const illTyped = (name: string, type: InputType, value: Json): Diagnostic => ({
  message: `the input "${name}" must be ${WANTED[type].noun}, not ${describe(value)}`,
  fix: WANTED[type].fix,
});

/** A value as the declared type, if it can be read as one. */
export function asType(type: InputType, value: Json): Json | undefined {
  if (type === "string") return typeof value === "object" ? undefined : String(value);
  const read = typeof value === "string" ? fromText(type, value.trim()) : value;
  const fits = type === "list" ? Array.isArray(read) : type === "object" ? isMap(read) : typeof read === type;
  return fits ? read : undefined;
}

function fromText(type: InputType, text: string): Json | undefined {
  if (type === "number") {
    const number = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text) : Number.NaN;
    return Number.isFinite(number) && (Number.isSafeInteger(number) || /[.e]/i.test(text)) ? number : undefined;
  }
  if (type === "boolean") return /^(true|yes|1)$/i.test(text) ? true : /^(false|no|0)$/i.test(text) ? false : undefined;
  if (type === "object") return structured(text);
  // A log's lines start with [ too, but don't end with ].
  const written = /^-\s/.test(text) || (text.startsWith("[") && (text.endsWith("]") || !/^[^\n]*\][^\n,]/.test(text)));
  return written
    ? structured(text)
    : text
        .split(/[\r\n]+/)
        .map((line) => line.trim())
        .filter(Boolean);
}

function structured(text: string): Json | undefined {
  try {
    const json: Json = JSON.parse(text);
    // Only the YAML reader can tell 3.10 from 3.1.
    if (!Array.isArray(json) || !json.some((item) => typeof item === "number")) return json;
  } catch {}
  const { value, slips } = readYaml(text);
  if (slips.length > 0) return undefined;
  return Array.isArray(value) ? keepSpellings(value) : value;
}

/** A spec's `inputs`, each with its type and a default of that type. */
export function declaredInputs({ value: spec, at }: Written<SpecFile>): Record<string, InputSpec> {
  const entries = Object.entries(spec.inputs ?? {}).map(([name, entry]): [string, InputSpec] => {
    const { default: written, type = "string", ...rest } = entry ?? {};
    if (!entry || written === undefined) return [name, { ...rest, type }];
    const spelled = type === "string" ? spellingOf(entry, "default") : undefined;
    const value = spelled ?? asType(type, Array.isArray(written) ? keepSpellings(written) : written);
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
