// The files that a step's `attach` names, once its placeholders are filled in.

import { posix } from "node:path";
import type { Workspace } from "@wavework/sdk";
import { lookUp, references, render } from "../graph/render.ts";
import type { Scope, Template } from "../graph/task.ts";
import { describe } from "../spec/values.ts";
import type { Files } from "../workspace/open-workspace.ts";
import type { StepToDo } from "./assignment.ts";
import type { Flow } from "./flow.ts";
import { differsByRun, isRepeated } from "./repeats.ts";

export interface Wanted {
  path: string;
  /** Present if the spec wrote a glob. A placeholder's value matches only itself. */
  glob?: string;
  leads?: boolean;
}

const MOST_FILES = 100;

/** Whether a pattern names the same files for every item and row. */
export const isSteady = (flow: Flow, pattern: Template): boolean =>
  references(pattern).every((slot) =>
    slot.root === "inputs"
      ? !(isRepeated(flow) && differsByRun(flow, slot))
      : slot.root === "tasks" && !isRepeated(flow),
  );

/** A lone placeholder may give a list of paths, or of the items of `for_each: { files }`. */
export function pathsOf(pattern: Template, scope: Scope): string[] {
  const [first, second] = pattern;
  if (first === undefined || typeof first === "string" || second !== undefined) return [render(pattern, scope)];
  return [lookUp(first, scope)].flat().map((value) => {
    const path = typeof value === "object" && value && "path" in value ? value.path : value;
    if (typeof path !== "string") throw new Error(`attach takes paths, not ${describe(value)}`);
    return path;
  });
}

function globOf(pattern: Template, scope: Scope): string | undefined {
  if (!pattern.some((part) => typeof part === "string" && /[*?[{]/.test(part))) return undefined;
  const escaped = (text: string) => text.replace(/[\\*?[\]{}!]/g, "\\$&");
  return pattern.map((part) => (typeof part === "string" ? part : escaped(render([part], scope)))).join("");
}

/** An empty path, as an optional input gives, attaches nothing. */
export const wantedFor = (pattern: Template, scope: Scope): Wanted[] =>
  pathsOf(pattern, scope)
    .filter(Boolean)
    .map((path) => ({ path, glob: globOf(pattern, scope) }));

export const wantedBy = ({ unit: { job, scope }, step }: StepToDo): Wanted[] =>
  (step.attach ?? []).flatMap((pattern) =>
    wantedFor(pattern, scope).map((wanted) => ({ ...wanted, leads: isSteady(job.flow, pattern) })),
  );

/** Each path, and whether it stands before the prompt. A path that exists is never read as a glob. */
export async function findWanted(
  wanted: Wanted[],
  files: Files,
  reader: Pick<Workspace, "exists">,
): Promise<Map<string, boolean>> {
  const found = new Map<string, boolean>();
  for (const { path, glob, leads = false } of wanted) {
    const paths = glob === undefined || (await reader.exists(path)) ? [posix.normalize(path)] : await files.match(glob);
    if (!paths.length) throw new Error(`no file matches ${path}`);
    for (const each of paths) found.set(each, found.get(each) ?? leads);
  }
  if (found.size > MOST_FILES)
    throw new Error(`${found.size} files match, and the limit is ${MOST_FILES}: use for_each`);
  return found;
}
