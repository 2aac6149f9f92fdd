import { lstatSync } from "node:fs";
import { resolve } from "node:path";
import type { Json } from "@wavework/sdk";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import { isWithin } from "../files/real-path.ts";
import type { Program } from "../graph/program.ts";
import { inputsScope, references, render } from "../graph/render.ts";

/** The `save` paths that the inputs settle, and that could only fail once their tasks had been paid for. */
export function badSavePaths({ graph, sources }: Program, inputs: Record<string, Json>, root: string): Diagnostic[] {
  return [...graph.tasks.values()].flatMap(({ id, save }) => {
    if (!save || references(save).some((each) => each.root !== "inputs" || each.path.length)) return [];
    const given = render(save, inputsScope(inputs));
    const path = resolve(root, given);
    const cause =
      (!isWithin(root, path) && "is outside the workspace") ||
      (sources.includes(path) && "is a file that this run is made from") ||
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
