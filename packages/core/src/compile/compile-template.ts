import type { Json, JsonSchema } from "@wavework/sdk";
import { referenceText } from "../graph/render.ts";
import type { Reference, Template, ValueTemplate } from "../graph/task.ts";
import type { Path } from "../spec/locate.ts";
import { shownPath } from "../spec/read-text.ts";
import { inWords } from "../spec/schema-errors.ts";
import { inside, pathText, report, type Spot } from "../spec/source.ts";
import { schemasAt } from "../spec/spelling.ts";
import { asList, isMap, isSecretName, own } from "../spec/values.ts";
import { checkCasePlaceholders } from "./check-case-placeholders.ts";
import { checkLoneVariable, checkVariable, noticeShellVariables, useAnInput } from "./check-variables.ts";
import type { Context, Reach } from "./context.ts";
import { bareIdsIn, type Candidate, candidatesIn, parseReference } from "./placeholders.ts";
import { resolveReference, shapeOf } from "./resolve-reference.ts";
import { mayBe, typesOf } from "./shapes.ts";

/** Splits text at each unescaped candidate for which `read` gives a reference. */
function split(text: string, reach: Reach, read: (candidate: Candidate) => Reference | undefined): Template {
  const parts: Template = [];
  let literal = "";
  let from = 0;
  for (const candidate of candidatesIn(text, reach.context.inputs, reach.context.ids, reach.hasCase)) {
    const escaped = text[candidate.index - 1] === "\\";
    const reference = escaped ? undefined : read(candidate);
    literal += text.slice(from, candidate.index - (escaped ? 1 : 0));
    from = candidate.index + candidate.text.length;
    if (reference) parts.push(...(literal ? [literal, reference] : [reference]));
    literal = reference ? "" : literal + candidate.text;
  }
  literal += text.slice(from);
  // The copy has no spare room, which a large spec would keep for every prompt.
  return parts.concat(literal || []);
}

const exactly = ({ text, body }: Candidate, { hasCase }: Reach) =>
  text.length === body.length + 2 ? parseReference(body, hasCase) : undefined;

/** The placeholder that a near miss was meant to be. */
function meant({ text, body }: Candidate, { context, item, hasCase }: Reach): string | undefined {
  const doubled = text.startsWith("{{");
  const spaced = !doubled && text.length > body.length + 2;
  const [root = "", name = "", ...rest] = body.replace(/\[(\d+)\]/g, ".$1").split(".");
  const spell = (...words: string[]) => `{${words.filter(Boolean).join(".")}}`;
  if (root === "previous" || root === "item")
    return spaced || (root === "item" && !item) ? undefined : spell(root, name, ...rest);
  if (hasCase && root === "case" && name) return spell(root, name, ...rest);
  if (!name) return spaced ? undefined : spell("inputs", root);
  if (name === "output" && context.ids.has(root)) return spell("tasks", root, name, ...rest);
  if (root.startsWith("input")) {
    return Object.hasOwn(context.inputs, name) || (doubled && root === "inputs")
      ? spell("inputs", name, ...rest)
      : undefined;
  }
  return context.ids.has(name)
    ? spell("tasks", name, "output", ...(rest[0]?.startsWith("output") ? rest.slice(1) : []))
    : undefined;
}

/** A command's `env` can read the environment; other text needs an input. */
function adviseOnVariable(name: string, { path }: Spot): string {
  const takesSecret = path.at(-2) === "env";
  return takesSecret ? `write { env: ${name} }, with the whole value in that variable` : useAnInput(name);
}

function noticeBareIds(text: string, { source, path }: Spot, { ids, inputs, notices }: Context): void {
  for (const id of bareIdsIn(text, ids)) {
    if (Object.hasOwn(inputs, id)) continue;
    notices.push(
      `${shownPath(source.file)}: {${id}} in ${pathText(path)} stays as it is; for that task's report, write {tasks.${id}.output}`,
    );
  }
}

export function compileTemplate(text: string, at: Spot, reach: Reach): Template {
  if (at.path.at(-1) === "prompt") noticeBareIds(text, at, reach.context);
  // The arguments of a command may be a shell's script.
  if (!at.path.includes("run")) noticeShellVariables(text, at, reach.context);
  if (at.path.at(-2) === "env") checkLoneVariable(text, at, reach.context, (name) => adviseOnVariable(name, at));
  checkCasePlaceholders(text, at, reach);
  return split(text, reach, (candidate) => {
    if (candidate.variable) {
      const keep = `to keep it as text, put it in backticks, or a backslash before its {`;
      return void checkVariable(text, candidate, at, (name) => `${adviseOnVariable(name, at)}; ${keep}`);
    }
    const reference = exactly(candidate, reach);
    if (reference) return resolveReference(reference, candidate.text, at, reach);
    const placeholder = meant(candidate, reach);
    if (!placeholder) return undefined;
    const dollar = candidate.text.startsWith("{{") && text[candidate.index - 1] === "$" ? "$" : "";
    const fix = `write ${placeholder}; to keep it as text, write ${dollar}\\${candidate.text}`;
    return void report(at, `${dollar}${candidate.text} is not a placeholder`, fix, { text: dollar + candidate.text });
  });
}

/** A command for the shell, into which no value is ever spliced. `advice` says how to hand one over. */
export function compileShellText(
  text: string,
  at: Spot,
  reach: Reach,
  advice: (placeholder: string) => string,
): ValueTemplate {
  const parts = split(text, reach, (candidate) => {
    if (candidate.variable) return void checkShellVariable(text, candidate, at);
    const isVariable = text[candidate.index - 1] === "$" && /^\{[\w-]+(\[\d+\])?\}$/.test(candidate.text);
    const placeholder = exactly(candidate, reach) ? candidate.text : meant(candidate, reach);
    if (isVariable || !placeholder) return undefined;
    const message = "a shell command takes no placeholders, since a value could become part of the command";
    return void report(at, message, advice(placeholder), { text: candidate.text });
  });
  return { json: parts.join("") };
}

/** Only what a shell itself cannot read: other forms may be for a program that it starts, such as jq or PowerShell. */
function checkShellVariable(text: string, candidate: Candidate, at: Spot): void {
  const before = text.slice(0, candidate.index);
  const isQuoted = before.split("'").length % 2 === 0;
  const isGitHubs = candidate.text.startsWith("{{");
  if (!before.endsWith("$") || (isQuoted && !isGitHubs)) return;
  checkVariable(text, candidate, at, (name) => `write "$${name}", which the shell fills in`);
}

/** A value whose strings may hold placeholders. A secret stays as it is. `schemas` are those that it must fit. */
export function compileValue(value: Json, at: Spot, reach: Reach, schemas: JsonSchema[] = []): ValueTemplate {
  if (typeof value === "string") {
    const text = compileTemplate(value, at, reach);
    const [only, second] = text;
    const types = typesOf(schemas);
    if (typeof only === "object" && second === undefined && types.length > 0 && !types.includes("string")) {
      reach.context.later.push(() => checkType(only, types, at, reach));
      return { text: [only], types };
    }
    return text.every((part) => typeof part === "string") ? { json: text.join("") } : { text };
  }
  if (isSecretName(value) && candidatesIn(value.env, {}).length > 0) {
    report(inside(at, "env"), "{ env: NAME } names an environment variable, and takes no placeholders");
  }
  if (isMap(value) && !isSecretName(value)) return { map: compileEntries(value, at, reach, schemas) };
  if (!Array.isArray(value)) return { json: value };
  const items = schemasAt(schemas, value, "");
  return { list: value.map((item, index) => compileValue(item, inside(at, index), reach, items)) };
}

export function compileEntries(
  map: Record<string, Json>,
  at: Spot,
  reach: Reach,
  schemas: JsonSchema[] = [],
): Record<string, ValueTemplate> {
  return Object.fromEntries(
    Object.entries(map).map(([key, value]) => [
      key,
      compileValue(value, inside(at, key), reach, schemasAt(schemas, map, key)),
    ]),
  );
}

/** Text may yet spell a value of the type, as a command's output does. */
function checkType(reference: Reference, types: string[], at: Spot, reach: Reach): void {
  const shape = shapeOf(reference, reach);
  const numeric = types.includes("number") || types.includes("integer") ? ["number", "integer"] : [];
  if (["string", ...types, ...numeric].some((type) => mayBe(shape, type))) return;
  report(at, `this must be ${inWords(types)}, and {${referenceText(reference)}} is ${inWords(asList(shape.type))}`);
}

/** Whether the value at `path` is a placeholder that gives its value itself, which only the run can check. */
export function isTypedAt(template: ValueTemplate | undefined, [key, ...rest]: Path): boolean {
  if (!template || key === undefined) return Boolean(template && "types" in template);
  if ("list" in template) return isTypedAt(template.list[Number(key)], rest);
  return "map" in template && isTypedAt(own(template.map, String(key)), rest);
}
