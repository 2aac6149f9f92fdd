import type { ErrorObject } from "ajv";
import { suggest } from "../diagnostics/nearest.ts";
import { adviseOnKey } from "./foreign-keys.ts";
import type { Path } from "./locate.ts";
import { pathText, report, type Spot } from "./source.ts";
import { asList, describe, isMap } from "./values.ts";
import { NO_BREAK } from "./yaml-slips.ts";

const TYPE_WORDS: Record<string, string> = {
  string: "text",
  number: "a number",
  integer: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "a map",
};
const BOUND_WORDS: Record<string, string> = { ">=": "at least", ">": "more than", "<=": "at most", "<": "less than" };

/** JSON types as a message names them. */
export const inWords = (types: unknown[]): string =>
  types.flatMap((type) => TYPE_WORDS[String(type)] ?? []).join(" or ");

/** The path of the value that an error is about. */
export function pathOf({ instancePath }: { instancePath: string }, root: unknown): Path {
  let value = root;
  return instancePath
    .split("/")
    .slice(1)
    .map((escaped) => {
      const name = escaped.replaceAll("~1", "/").replaceAll("~0", "~");
      const key = Array.isArray(value) ? Number(name) : name;
      value = (value as Record<string, unknown> | undefined)?.[key];
      return key;
    });
}

/** The key that an error is about, when it is not about a value. */
export const badKeyOf = ({ params, propertyName }: ErrorObject): string | undefined =>
  params.additionalProperty ?? params.unevaluatedProperty ?? propertyName;

/** One error for each mistake, leaving out those that only sum up others, or that come from a union's other branches. */
export function distinctErrors(errors: ErrorObject[]): ErrorObject[] {
  const unions = new Set(errors.filter(isUnion).map(({ instancePath }) => instancePath));
  const within = (path: string) => (other: ErrorObject) =>
    !isUnion(other) &&
    (other.instancePath === path ? other.keyword !== "type" : other.instancePath.startsWith(`${path}/`));
  return errors.filter((error) => {
    if (error.keyword === "additionalProperties" && isMapForText(error)) return false;
    if (error.keyword === "if" || error.keyword === "propertyNames") return false;
    if (!unions.has(error.instancePath) || !(isUnion(error) || error.keyword === "type")) return true;
    return isUnion(error) && !errors.some(within(error.instancePath));
  });
}

const isUnion = ({ keyword }: ErrorObject) => keyword === "anyOf" || keyword === "oneOf";

const takesFile = ({ parentSchema }: ErrorObject) => parentSchema?.title === "file reference";

/** Text with a colon in it is read as a map. That is one mistake, whatever the map's keys are. */
const isMapForText = (error: ErrorObject) => takesFile(error) && isMap(error.data) && !("file" in error.data);

/** Reports one error of a verbose validator. `at` is the spot of the value that it is about. */
export function reportError(error: ErrorObject, at: Spot): void {
  const key = badKeyOf(error);
  const title = error.parentSchema?.title;
  // With a no-break space after its colon, a key and its value are read as one text.
  const joined = key ?? (error.keyword === "type" ? error.data : undefined);
  if (typeof joined === "string" && /^[\w-]+:[\u00a0\u3000]/.test(joined)) {
    const where = key === undefined ? at : { ...at, path: [...at.path, key] };
    report(where, NO_BREAK.message, NO_BREAK.fix, key === undefined ? undefined : "key");
    return;
  }
  if (key === undefined) {
    const last = at.path.findLastIndex((step) => typeof step === "string");
    const label = last < 0 ? `a ${title}` : `"${pathText(at.path.slice(last))}"`;
    report(at, `${label} ${complaint(error)}`, () => fixFor(error, at.path));
    return;
  }
  const keyAt = { ...at, path: [...at.path, key] };
  if (error.propertyName !== undefined) report(keyAt, `"${key}" ${complaint(error)}`, undefined, "key");
  else if (/^\s/.test(key)) report(keyAt, "this line is indented with no-break spaces", "use plain spaces", "key");
  else {
    const fix = () =>
      isMap(error.data) && error.data[key] === null && key.includes(" ")
        ? "if this belongs to the text before the comma, put that text in quotes"
        : adviseOnKey(key, error).fix;
    report(keyAt, `unknown key ${describe(key)}${title ? ` in this ${title}` : ""}`, fix, "key");
  }
}

function complaint(error: ErrorObject): string {
  const { keyword, params, data, schema, parentSchema, message } = error;
  const mustBe = (types: unknown[]) => {
    const words = inWords(types);
    if (!words) return message ?? "is not allowed";
    return `must be ${words}, ${data === null ? "but is empty" : `not ${describe(data)}`}`;
  };
  if (isMapForText(error) || (keyword === "type" && takesFile(error))) return mustBe(["string"]);
  if (keyword === "type") return mustBe(asList(schema));
  if (keyword === "anyOf" || keyword === "oneOf")
    return mustBe(asList(schema).flatMap((one) => (isMap(one) ? asList(one.type) : [])));
  if (keyword === "required") return `needs "${params.missingProperty}"`;
  if (keyword === "enum") return data === null ? "is empty" : `cannot be ${describe(data)}`;
  if (keyword === "minItems" && params.limit === 1) return "is an empty list";
  if (params.comparison) return `must be ${BOUND_WORDS[params.comparison]} ${params.limit}, not ${describe(data)}`;
  return (keyword === "pattern" && parentSchema?.patternErrorMessage) || message || "is not allowed";
}

function fixFor(error: ErrorObject, path: Path): string | undefined {
  const { keyword, params, data } = error;
  if (isMapForText(error)) return "if this is text, put it in quotes; to read it from a file, write { file: PATH }";
  if (keyword === "type") return fixForTitle(error) ?? fixForPlace(data, path) ?? fixForType(error);
  if (keyword !== "enum") return undefined;
  if (data === null && params.allowedValues.includes("null")) return 'put it in quotes: "null"';
  return suggest(String(data), params.allowedValues.map(String));
}

/** For a value of the wrong type, where one of the spec's own maps was wanted. */
function fixForTitle({ data, parentSchema }: ErrorObject): string | undefined {
  const title = parentSchema?.title;
  if (title === "spec") return "write tasks:, and under it one - prompt: … a task";
  if (title === "task" || title === "step") return "write - prompt: …";
  if (title === "input") return "write { description: … } or { default: … }";
  if (title === "JSON Schema") return `write { type: ${typeof data === "string" ? data : "…"} }`;
  if (title === "sandbox") return "to lift the sandbox, put sandbox: false beside one run";
  return undefined;
}

/** For a value of the wrong type, under a key where one mistake is common. */
function fixForPlace(data: unknown, path: Path): string | undefined {
  if (path.at(-1) === "required") return "list the required fields beside properties: required: [NAME]";
  const isCheck = path.findLast((key) => typeof key === "string") === "check";
  if (isCheck && typeof data === "string")
    return "say what kind of check it is: { run: COMMAND } or { contains: TEXT }; criteria in prose go under a task's done_when";
  if (path[0] === "expect" && typeof data === "string")
    return 'say how to score it: - equals: "{case.COLUMN}", or - judge: CRITERIA';
  if (path.length !== 1 || path[0] !== "tasks" || !isMap(data)) return undefined;
  const first = Object.keys(data)[0] ?? "NAME";
  if (isMap(data[first])) return `start each task with a dash, and give its name as an id: - id: ${first}`;
  return "start each task with a dash";
}

function fixForType({ data, schema }: ErrorObject): string | undefined {
  const wants = (type: string) => asList(schema).includes(type);
  if (data === null) return "give it a value, or remove it";
  if (wants("string") && typeof data === "object") return "if this is text, put it in quotes";
  if (wants("array") && typeof data === "string" && data.length < 60) return `write [${data}]`;
  if (wants("boolean")) return "write true or false, without quotes";
  return typeof data === "string" && /^[\d.]+$/.test(data) ? "remove the quotes" : undefined;
}
