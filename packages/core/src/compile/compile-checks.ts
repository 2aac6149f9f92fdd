import type { Json, JsonSchema } from "@wavework/sdk";
import { messageOf } from "../diagnostics/diagnostic.ts";
import { suggest } from "../diagnostics/nearest.ts";
import type { CheckUse, Reference, ValueTemplate } from "../graph/task.ts";
import { checkOptions } from "../spec/check-options.ts";
import type { CheckEntries } from "../spec/schema.ts";
import { inside, report, type Spot } from "../spec/source.ts";
import { asOptions, branches, spellingOf } from "../spec/spelling.ts";
import { asList } from "../spec/values.ts";
import { checkPath } from "./check-paths.ts";
import { compileShellText, compileTemplate, compileValue, isTypedAt } from "./compile-template.ts";
import type { Reach } from "./context.ts";

const shellAdvice = (placeholder: string) =>
  `write the command as a list, which has no shell: run: [PROGRAM, "${placeholder}"]. The report is on its standard input`;

/** `at` is the spot of the `check` key. */
export function compileChecks(entries: CheckEntries | undefined, at: Spot, reach: Reach): CheckUse[] {
  return asList(entries).flatMap((entry, index) => {
    const entryAt = Array.isArray(entries) ? inside(at, index) : at;
    const [name, second] = Object.keys(entry);
    if (name !== undefined && second === undefined)
      return compileCheck(name, entry, inside(entryAt, name), reach) ?? [];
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
  const input = compileInput(name, value, schema, at, reach);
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

function compileInput(name: string, value: Json, schema: JsonSchema, at: Spot, reach: Reach): ValueTemplate {
  if (typeof value === "string") {
    if (name === "run") return compileShellText(value, at, reach, shellAdvice);
    if (name === "matches") return compilePattern(value, at, reach);
  }
  const input = compileValue(value, at, reach, branches(schema));
  if (name === "file_exists") checkPath("text" in input ? input.text : [String(value)], at);
  return input;
}

/** A value inside a pattern stays text, or a model's `.*` would pass any report. A lone input is the user's own pattern. */
function compilePattern(source: string, at: Spot, reach: Reach): ValueTemplate {
  const parts = compileTemplate(source, at, reach);
  try {
    new RegExp(parts.map((part) => (typeof part === "string" ? part : "x")).join(""));
  } catch (error) {
    const fix = "write a JavaScript regular expression, or use contains for plain text";
    report(at, messageOf(error).replace("Invalid", "invalid"), fix);
  }
  const stays = (part: Reference) => part.root === "inputs" && parts.length === 1;
  return { text: parts.map((part) => (typeof part === "string" || stays(part) ? part : { ...part, inPattern: true })) };
}
