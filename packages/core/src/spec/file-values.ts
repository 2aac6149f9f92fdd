// Where a spec or a config may say `{ file: PATH }` in place of a value.

import type { Path } from "./locate.ts";
import { isMap } from "./values.ts";

export interface FileValue {
  /** As written: relative to the file that names it. */
  file: string;
  /** The map that holds it, under `key`. */
  holder: Record<string, unknown>;
  key: string;
  path: Path;
}

export function fileValuesIn(top: unknown): FileValue[] {
  const found: FileValue[] = [];
  function look(holder: unknown, path: Path, keys: string[]): void {
    if (!isMap(holder)) return;
    for (const key of keys) {
      const value = holder[key];
      // No JSON Schema has `file` as its only keyword.
      if (isMap(value) && typeof value.file === "string" && Object.keys(value).length === 1)
        found.push({ file: value.file, holder, key, path: [...path, key] });
    }
  }
  function lookInTasks(list: unknown, path: Path): void {
    for (const [index, entry] of Array.isArray(list) ? list.entries() : []) {
      look(entry, [...path, index], ["prompt", "done_when", "schema"]);
      if (isMap(entry) && entry.chain) lookInTasks(entry.chain, [...path, index, "chain"]);
    }
  }

  if (!isMap(top)) return found;
  look(top, [], ["goal"]);
  look(top.supervisor, ["supervisor"], ["instructions"]);
  for (const [name, entry] of Object.entries(isMap(top.specialists) ? top.specialists : {}))
    look(entry, ["specialists", name], ["instructions"]);
  if (Array.isArray(top.expect))
    for (const [index, entry] of top.expect.entries()) look(entry, ["expect", index], ["judge"]);
  else look(top.expect, ["expect"], ["judge"]);
  for (const key of ["tasks", "then"]) lookInTasks(top[key], [key]);
  return found;
}
