import type { Json } from "@wavework/sdk";
import { nearest, suggest } from "../diagnostics/nearest.ts";
import { asText } from "../graph/render.ts";
import type { CheckUse, ValueTemplate } from "../graph/task.ts";
import { checkUses } from "../graph/traits.ts";
import { checkOptions } from "../spec/check-options.ts";
import { readDuration } from "../spec/duration.ts";
import type { CheckEntries } from "../spec/schema.ts";
import { inside, report, type Spot } from "../spec/source.ts";
import { asOptions, branches, spellingOf } from "../spec/spelling.ts";
import { asList, describe, isMap, isSecretName } from "../spec/values.ts";
import { compileEntries, compileValue, isTypedAt } from "./compile-template.ts";
import { compileTextOfKind } from "./compile-text-kind.ts";
import type { Reach } from "./context.ts";

const shellAdvice = (name: string) => (placeholder: string) =>
  `write the command as a list, which has no shell: ${name}: [PROGRAM, "${placeholder}"]. The report is on its standard input`;

const JUDGE_ELSEWHERE = "judge goes under expect; to have a model verify a task, give the task done_when: CRITERIA";

/** The keys that may stand beside a check's own. */
const MODIFIERS = ["once", "timeout", "env", "retries"];

/** One entry or a list of them, each with its spot. */
export const entriesAt = (entries: CheckEntries | undefined, at: Spot): [Record<string, Json>, Spot][] =>
  asList(entries).map((entry, index) => [entry, Array.isArray(entries) ? inside(at, index) : at]);

/** `at` is the spot of the `check` key. */
export function compileChecks(entries: CheckEntries | undefined, at: Spot, reach: Reach): CheckUse[] {
  return entriesAt(entries, at).flatMap(([entry, entryAt]) => {
    const keys = Object.keys(entry);
    const names = keys.filter((key) => !MODIFIERS.includes(key));
    // A plugin's check may have a modifier's name.
    const [name, second] = names.length ? names : keys.filter((key) => keys.length === 1 || key !== "once");
    if (name !== undefined && second === undefined) {
      const check = compileCheck(name, entry, inside(entryAt, name), reach);
      const { [name]: _, ...modifiers } = entry;
      return check ? Object.assign(check, compileModifiers(check, modifiers, entryAt, reach)) : [];
    }
    const meant = second && (/^(max_)?retr/.test(second) ? "retries" : nearest(second, MODIFIERS));
    const fix = meant ? `did you mean "${meant}"?` : "write each as an entry of the list: - contains: TEXT";
    report(second ? inside(entryAt, second) : entryAt, "a check is a map with one key", fix, "key");
    return [];
  });
}

function compileModifiers(check: CheckUse, written: Record<string, Json>, at: Spot, reach: Reach): Partial<CheckUse> {
  const { once, ...forCommands } = written;
  const { timeout, env, retries } = forCommands;
  const modifiers: Partial<CheckUse> = {};
  if (once === true) modifiers.once = true;
  else if (once !== undefined && once !== false) report(inside(at, "once"), "once is true or false");

  if (!checkUses(reach.context.registry, check, "commands")) {
    for (const key of Object.keys(forCommands))
      report(inside(at, key), `"${key}" goes only with a check that runs a command`, "remove it", "key");
    return modifiers;
  }
  if (timeout !== undefined)
    modifiers.timeoutMs = readDuration(typeof timeout === "number" ? timeout : asText(timeout), inside(at, "timeout"));
  if (Number.isInteger(retries) && Number(retries) >= 0) modifiers.retries = Number(retries);
  else if (retries !== undefined) report(inside(at, "retries"), "retries is a whole number, 0 or more");
  if (env !== undefined) modifiers.env = compileEnv(env, inside(at, "env"), reach);
  return modifiers;
}

function compileEnv(env: Json, at: Spot, reach: Reach): ValueTemplate | undefined {
  if (!isMap(env) || isSecretName(env))
    return void report(
      at,
      "env is a map from names to values",
      "write env: { NAME: VALUE } or { NAME: { env: NAME } }",
    );
  const entries = Object.entries(env).flatMap(([name, value]): [string, Json][] => {
    if (!/^[A-Za-z_]\w*$/.test(name))
      report(inside(at, name), "this is no name of an environment variable", undefined, "key");
    else if (typeof value === "string" || isSecretName(value)) return [[name, value]];
    else if (value === null || isMap(value) || Array.isArray(value))
      report(inside(at, name), `a variable holds text, not ${describe(value)}`, "put it in quotes");
    else return [[name, spellingOf(env, name) ?? asText(value)]];
    return [];
  });
  return { map: compileEntries(Object.fromEntries(entries), at, reach) };
}

function compileCheck(name: string, entry: Record<string, Json>, at: Spot, reach: Reach): CheckUse | undefined {
  const { registry, later } = reach.context;
  const check = registry.checks.get(name);
  if (!check) {
    const fix = name === "judge" ? JUDGE_ELSEWHERE : suggest(name, registry.checks.keys());
    return void report(at, `unknown check "${name}"`, fix, "key");
  }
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
