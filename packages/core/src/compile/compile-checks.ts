import type { Json } from "@wavework/sdk";
import { suggest } from "../diagnostics/nearest.ts";
import type { CheckUse } from "../graph/task.ts";
import { checkOptions } from "../spec/check-options.ts";
import type { CheckEntries } from "../spec/schema.ts";
import { inside, report, type Spot } from "../spec/source.ts";
import { asOptions, branches, spellingOf } from "../spec/spelling.ts";
import { asList } from "../spec/values.ts";
import { compileValue, isTypedAt } from "./compile-template.ts";
import { compileTextOfKind } from "./compile-text-kind.ts";
import type { Reach } from "./context.ts";

const shellAdvice = (name: string) => (placeholder: string) =>
  `write the command as a list, which has no shell: ${name}: [PROGRAM, "${placeholder}"]. The report is on its standard input`;

/** `at` is the spot of the `check` key. */
export function compileChecks(entries: CheckEntries | undefined, at: Spot, reach: Reach): CheckUse[] {
  return asList(entries).flatMap((entry, index) => {
    const entryAt = Array.isArray(entries) ? inside(at, index) : at;
    const keys = Object.keys(entry);
    const hasOnce = keys.length > 1 && "once" in entry;
    const [name, second] = keys.filter((key) => !hasOnce || key !== "once");
    if (hasOnce && typeof entry.once !== "boolean") report(inside(entryAt, "once"), "once is true or false");
    if (name !== undefined && second === undefined) {
      const check = compileCheck(name, entry, inside(entryAt, name), reach);
      return check && hasOnce && entry.once ? { ...check, once: true } : (check ?? []);
    }
    const fix = "write each as an entry of the list: - contains: TEXT";
    report(second ? inside(entryAt, second) : entryAt, "a check is a map with one key", fix, "key");
    return [];
  });
}

function compileCheck(name: string, entry: Record<string, Json>, at: Spot, reach: Reach): CheckUse | undefined {
  const { registry, later } = reach.context;
  const check = registry.checks.get(name);
  if (!check) return void report(at, `unknown check "${name}"`, suggest(name, registry.checks.keys()), "key");
  const schema = check.input ?? {};
  const value = asOptions(entry[name] ?? null, schema, spellingOf(entry, name));
  const input =
    check.textKind && typeof value === "string"
      ? compileTextOfKind(check.textKind, value, at, reach, shellAdvice(name))
      : compileValue(value, at, reach, branches(schema));
  later.push(() =>
    checkOptions(
      value,
      schema,
      (path) => inside(at, ...path),
      (path) => isTypedAt(input, path),
    ),
  );
  return { name, input };
}
