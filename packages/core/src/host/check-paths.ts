import { lstatSync } from "node:fs";
import { resolve } from "node:path";
import type { Json } from "@wavework/sdk";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import { messageOf } from "../diagnostics/diagnostic.ts";
import { isWithin } from "../files/real-path.ts";
import type { WorkspaceOptions } from "../files/workspace-options.ts";
import type { Program } from "../graph/program.ts";
import { writtenTasks } from "../graph/program.ts";
import { inputsScope, references, render } from "../graph/render.ts";
import { readerFor } from "../task/reader.ts";
import { openWorkspace } from "../workspace/open-workspace.ts";
import { programsIn } from "./needs.ts";

/** The `save` paths that the inputs settle, and that could only fail once their tasks had been paid for. */
export function badSavePaths(program: Program, inputs: Record<string, Json>, root: string): Diagnostic[] {
  return writtenTasks(program).flatMap(({ id, save }) => {
    if (!save || references(save).some((each) => each.root !== "inputs" || each.path.length)) return [];
    const given = render(save, inputsScope(inputs));
    const path = resolve(root, given);
    const cause =
      (!isWithin(root, path) && "is outside the workspace") ||
      (program.sources.includes(path) && "is a file that this run is made from") ||
      (isFolder(path) && "is a folder");
    return cause
      ? [{ message: `the task "${id}" would save to ${given}, which ${cause}`, fix: "name a file in the workspace" }]
      : [];
  });
}

function isFolder(path: string): boolean {
  try {
    return lstatSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** The files under `context` that cannot be read. */
export async function unreadableRules(program: Program, options: WorkspaceOptions): Promise<Diagnostic[]> {
  const paths = programsIn(program).flatMap(({ ruleFiles = [] }) => ruleFiles);
  if (!paths.length) return [];
  const reader = readerFor(openWorkspace(options), "context");
  const results = await Promise.allSettled(paths.map((path) => reader.read(path)));
  const fix = "context lists text files by their paths from the workspace";
  return results.flatMap((each) =>
    each.status === "rejected" ? { message: `context: ${messageOf(each.reason)}`, fix } : [],
  );
}
