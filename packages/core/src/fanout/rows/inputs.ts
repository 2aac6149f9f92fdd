import type { Json } from "@wavework/sdk";
import { refuse } from "../../diagnostics/diagnostic.ts";
import type { InputSpec } from "../../spec/spec.ts";

/** Columns and inputs are matched without regard to case, spaces, hyphens and underscores. */
const looseName = (name: string): string => name.toLowerCase().replace(/[\s_\u200b\ufeff-]/g, "");

/** Returns a function from a column's name to that of the input which it fills, if any. */
export function inputNamer(declared: Record<string, InputSpec>): (column: string) => string | undefined {
  const loose = new Map(Object.keys(declared).map((name) => [looseName(name), name]));
  return (column) => (Object.hasOwn(declared, column) ? column : loose.get(looseName(column)));
}

/** Returns a function that picks a row's own inputs out of its columns. An empty cell fills no input. */
export function inputFinder(declared: Record<string, InputSpec>) {
  const inputOf = inputNamer(declared);
  return (columns: Record<string, Json>): Record<string, Json> => {
    const found = new Map<string, Json>();
    for (const [column, value] of Object.entries(columns)) {
      const name = inputOf(column);
      if (name === undefined || value === null || (typeof value === "string" && !value.trim())) continue;
      if (found.has(name)) refuse(`two columns give the input "${name}"`, "rename one");
      found.set(name, value);
    }
    return Object.fromEntries(found);
  };
}
