import type { Json, JsonSchema } from "@wavework/sdk";
import type { ValidateFunction } from "ajv";
import { adviseOnKey } from "./foreign-keys.ts";
import type { Path } from "./locate.ts";
import { badKeyOf, distinctErrors, pathOf, reportError } from "./schema-errors.ts";
import { inside, pathText, type Written } from "./source.ts";
import { respell } from "./spelling.ts";
import { isMap } from "./values.ts";

/**
 * Checks a file against its schema, and gives what is left of it without the parts that were reported, so that the
 * rest can be checked for meaning. A dropped entry of a list leaves a hole, which keeps the others' indexes.
 */
export function conform<T>(
  { value: raw, at }: Written<Json>,
  { validate, schema }: { validate: ValidateFunction; schema: JsonSchema },
): Written<T> | undefined {
  if (validate(raw)) return { value: raw as T, at };
  const value = respell(raw, schema);
  const { dropped } = at.source;
  // Dropping a required key spoils the map that held it, which the next round drops in silence.
  for (let round = 0, more = true; more && !validate(value); round++) {
    more = false;
    for (const error of distinctErrors(validate.errors ?? [])) {
      const path = pathOf(error, value);
      if (round === 0) reportError(error, inside(at, ...path));
      const key = badKeyOf(error);
      const bad = key === undefined ? path : [...path, key];
      const full = [...at.path, ...bad];
      if (dropped.has(pathText(full))) continue;
      dropped.add(pathText(full)).add(pathText([...full.slice(0, -1), "*"]));
      // What a misnamed key was meant to declare is missing for the same reason.
      const meant = key !== undefined && adviseOnKey(key, error).meant;
      if (meant && isMap(error.data) && !(meant in error.data)) dropped.add(pathText([...at.path, ...path, meant]));
      remove(value, bad);
      more = true;
    }
  }
  return isMap(value) ? { value: value as T, at } : undefined;
}

function remove(root: unknown, path: Path): void {
  const holder = path.slice(0, -1).reduce((value, key) => (value as Record<string, unknown> | undefined)?.[key], root);
  if (typeof holder === "object" && holder !== null) Reflect.deleteProperty(holder, path.at(-1) ?? "");
}
