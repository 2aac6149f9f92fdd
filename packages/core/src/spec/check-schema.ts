import type { Json } from "@wavework/sdk";
import { messageOf } from "../diagnostics/diagnostic.ts";
import { validate } from "./generated/meta-schema.js";
import { compileSchema } from "./json-schema.ts";
import type { Path } from "./locate.ts";
import { schemaPattern } from "./pattern.ts";
import { BY_NAME, DATA, standardSchema } from "./schema-dialects.ts";
import { distinctErrors, pathOf, reportError } from "./schema-errors.ts";
import { inside, report, type Spot } from "./source.ts";
import { isMap } from "./values.ts";

/** Keywords whose schemas apply to the same value as the schema that holds them. */
const IN_PLACE = /^(allOf|anyOf|oneOf|not|if|then|else|dependentSchemas|dependencies)$/;
/** What changes the meaning of a `$ref`, which only ajv can then follow. */
const SCOPED = /"\$(id|anchor|dynamicAnchor|dynamicRef)":|"\$ref":"[^"]*%/;
const ENDLESS = "a $ref leads back to itself without end";

interface Part {
  schema: Record<string, Json>;
  path: Path;
  /** The pointers of the parts that apply to the same value. */
  next: string[];
}

const pointerTo = (path: Path) =>
  ["#", ...path.map((key) => String(key).replaceAll("~", "~0").replaceAll("/", "~1"))].join("/");

/** Reports whatever would keep a task's schema from being compiled, or from meaning what it seems to. */
export async function checkSchema(schema: Record<string, Json>, at: Spot): Promise<void> {
  if (!validate(schema as unknown)) {
    for (const error of distinctErrors(validate.errors ?? [])) reportError(error, inside(at, ...pathOf(error, schema)));
    return;
  }
  const parts = partsOf(schema);
  const patternsCompile = [...parts.values()].map((part) => checkPatterns(part, at)).every(Boolean);
  if (!SCOPED.test(JSON.stringify(standardSchema(schema)))) return checkReferences(parts, at);
  try {
    const validator = patternsCompile ? await compileSchema(schema) : undefined;
    // A $ref that leads back to itself compiles, and overflows the stack only on a value.
    for (const sample of [null, 0, "", [], {}]) validator?.(sample);
  } catch (error) {
    report(at, error instanceof RangeError ? ENDLESS : `this schema cannot be used: ${messageOf(error)}`);
  }
}

function partsOf(root: Json): Map<string, Part> {
  const parts = new Map<string, Part>();
  const visit = (value: Json, path: Path, siblings?: string[]) => {
    if (Array.isArray(value)) for (const [index, item] of value.entries()) visit(item, [...path, index], siblings);
    if (!isMap(value) && typeof value !== "boolean") return;
    const part: Part = { schema: isMap(value) ? value : {}, path, next: [] };
    parts.set(pointerTo(path), part);
    siblings?.push(pointerTo(path));
    for (const { keyword, keys, inner } of innerSchemas(part.schema)) {
      visit(inner, [...path, ...keys], IN_PLACE.test(keyword) ? part.next : undefined);
    }
  };
  visit(root, []);
  return parts;
}

/** The schemas, or lists of them, directly inside a schema, each with the keys that lead to it. */
function innerSchemas(schema: Record<string, Json>): { keyword: string; keys: Path; inner: Json }[] {
  return Object.entries(schema).flatMap(([keyword, value]) => {
    if (BY_NAME.test(keyword)) {
      return Object.entries(value ?? {}).map(([name, inner]) => ({ keyword, keys: [keyword, name], inner }));
    }
    return typeof value === "object" && !DATA.test(keyword) ? [{ keyword, keys: [keyword], inner: value }] : [];
  });
}

function checkPatterns({ schema, path }: Part, at: Spot): boolean {
  const patterns = Object.keys(schema.patternProperties ?? {}).map((source): [string, Path] => [
    source,
    ["patternProperties", source],
  ]);
  if (typeof schema.pattern === "string") patterns.push([schema.pattern, ["pattern"]]);
  let allCompile = true;
  for (const [source, keys] of patterns) {
    try {
      schemaPattern(source);
    } catch (error) {
      allCompile = false;
      report(inside(at, ...path, ...keys), messageOf(error).replace("Invalid", "invalid"));
    }
  }
  return allCompile;
}

function checkReferences(parts: Map<string, Part>, at: Spot): void {
  const referring = [...parts].filter(([, { schema }]) => typeof schema.$ref === "string");
  for (const [, { schema, next }] of referring) next.push(String(schema.$ref));
  for (const [pointer, { schema, path, next }] of referring) {
    const reached = new Set(next);
    for (const each of reached) for (const further of parts.get(each)?.next ?? []) reached.add(further);
    if (!parts.has(String(schema.$ref))) {
      report(
        inside(at, ...path, "$ref"),
        `"${schema.$ref}" is not a part of this schema`,
        'put the part under $defs, and write "#/$defs/NAME"',
      );
    } else if (reached.has(pointer)) report(inside(at, ...path, "$ref"), ENDLESS);
  }
}
