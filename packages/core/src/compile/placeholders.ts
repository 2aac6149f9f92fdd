// The syntax of placeholders, and of what people write when they mean one.
import type { Reference } from "../graph/task.ts";

const NAME = "[\\w\\u00c0-\\uffff-]{1,200}";
const BODY = `${NAME}(?:\\.${NAME}|\\[\\d+\\]){0,50}`;
const PLACEHOLDER = `\\{\\{ {0,4}(${BODY}) {0,4}\\}\\}|\\{ {0,4}(${BODY}) {0,4}\\}|<previous>`;
/** How other tools read the environment: `{env.TEAM}`, `{env:TEAM:-x}`, `{{ secrets.TEAM }}`, `{{ env_var('TEAM') }}`. */
const VARIABLE_SOURCE = `\\$?(?:env|ENV|environ|env_var|secrets|vars)(?:\\.|: ?|[ (\\[]['"])`;
const VARIABLE_NAME = `${VARIABLE_SOURCE}([A-Za-z_]\\w{0,200})(?:['"][)\\]]?|:-[^{}\\n]{0,200})?`;
const VARIABLE = `\\{\\{ {0,4}${VARIABLE_NAME} {0,4}\\}\\}|\\{ {0,4}${VARIABLE_NAME} {0,4}\\}`;
const CANDIDATE = new RegExp(`${VARIABLE}|${PLACEHOLDER}`, "g");
const BARE_NAME = new RegExp(`(?<![$=\`])\\{(${NAME})\\}`, "g");
const ROOT = /^(previous$|item$|inputs?\.|tasks?\.|steps\.|previous[.[]|item[.[])/;
const OUTPUT_OF = /^([^.]+)\.output(?:$|[.[])/;

/** Text that is a placeholder, or near enough to one that a backslash before it is an escape. */
export interface Candidate {
  index: number;
  text: string;
  /** What is between the braces. */
  body: string;
  /** The environment variable that it reads, in another tool's syntax. */
  variable?: string;
}

const NO_IDS: ReadonlySet<string> = new Set();

/** `inputs` and the task `ids` are the spec's own: `{topic}` and `{extract.output}` are near misses only of those. */
export function candidatesIn(
  text: string,
  inputs: Record<string, unknown>,
  ids = NO_IDS,
  hasCase = false,
): Candidate[] {
  const isNear = (body: string) =>
    ROOT.test(body) ||
    (hasCase && body.startsWith("case.")) ||
    Object.hasOwn(inputs, body) ||
    ids.has(OUTPUT_OF.exec(body)?.[1] ?? "");
  const found: Candidate[] = [];
  let isTag: boolean | undefined;
  for (const match of text.matchAll(CANDIDATE)) {
    const variable = match[1] ?? match[2];
    if (variable !== undefined) {
      if (isVariable(variable, match[0])) found.push({ index: match.index, text: match[0], body: "", variable });
      continue;
    }
    const body = match[3] ?? match[4];
    if (body === undefined) isTag ??= text.includes("</previous>");
    const counts = body === undefined ? !isTag : isNear(body);
    if (counts) found.push({ index: match.index, text: match[0], body: body ?? "previous" });
  }
  return found;
}

/** The task ids that stand alone in braces, as `{facts}`. That may well be code, so it is no candidate. */
export function bareIdsIn(text: string, ids: ReadonlySet<string>): string[] {
  const names = Array.from(text.matchAll(BARE_NAME), ([, name = ""]) => name);
  return names.filter((name) => ids.has(name) && !ROOT.test(name));
}

/** `{ env: production }` and `{vars.name}` are ordinary code. */
const isVariable = (name: string, text: string): boolean => name === name.toUpperCase() || text.includes("env.");

/** The path of a whole output, which every such reference shares. */
const WHOLE: string[] = [];

/** The reference that a path such as `tasks.scan.output.files` spells, if it is one. */
export function parseReference(body: string, hasCase = false): Reference | undefined {
  const [root, ...rest] = body.split(".");
  const [name, ...path] = rest;
  if (/[[\s]/.test(body) || rest.includes("")) return undefined;
  if (root === "previous" || root === "item") return { root, path: rest };
  if (hasCase && root === "case" && name) return { root, path: rest };
  if (root === "inputs" && name) return { root, name, path };
  return root === "tasks" && name && path[0] === "output"
    ? { root: "tasks", name, path: path.length > 1 ? path.slice(1) : WHOLE }
    : undefined;
}

/** Text that, in a spec with these inputs and task ids, stands for exactly `text`. */
export function escapePlaceholders(text: string, inputs: Record<string, unknown>, ids = NO_IDS): string {
  const starts = [0, ...candidatesIn(text, inputs, ids).map(({ index }) => index)];
  return starts.map((start, index) => text.slice(start, starts[index + 1])).join("\\");
}
