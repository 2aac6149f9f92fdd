// Two rows that save to one path would lose one row's output.

import { normalize } from "node:path";
import type { Json } from "@wavework/sdk";
import type { Program } from "../graph/program.ts";
import { writtenTasks } from "../graph/program.ts";
import { inputsScope, references, render } from "../graph/render.ts";
import type { Template } from "../graph/task.ts";
import { programsIn } from "../host/needs.ts";
import type { RunWorkspace } from "../workspace/open-workspace.ts";

/** The usual file systems of macOS and Windows ignore case. */
const keyOf = (path: string) => (process.platform === "linux" ? normalize(path) : normalize(path).toLowerCase());

/** The `save` paths that are sure to be used, and that depend on nothing but a row's inputs. */
function pathsKnownAhead(program: Program): Template[] {
  return programsIn(program).flatMap((each) =>
    writtenTasks(each).flatMap(({ save, condition }) => {
      if (!save || condition) return [];
      // A nested spec's inputs are not the row's.
      const isKnown = references(save).every(({ root }) => root === "inputs" && each === program);
      return isKnown ? [save] : [];
    }),
  );
}

/** Returns a function to call for each row in turn. It throws if the row would save to an earlier row's path. */
export function saveCheck(program: Program): (inputs: Record<string, Json>, row: { line: number }) => void {
  const templates = pathsKnownAhead(program);
  const savers = new Map<string, { line: number }>();
  return (inputs, { line }) => {
    // Rows of a JSON array may share a line, so they are compared by identity.
    const row = { line };
    for (const template of templates) {
      const path = render(template, inputsScope(inputs));
      const first = savers.get(keyOf(path)) ?? row;
      if (first !== row) {
        throw new Error(
          `it would be saved to ${path}, as would line ${first.line}: give save a part that differs by row`,
        );
      }
      savers.set(keyOf(path), row);
    }
  };
}

/** Wraps a workspace so that no row saves over another's file. `earlier` has the row that saved each path. */
export function saveGuard(workspace: RunWorkspace, earlier: Map<string, number>): (row: number) => RunWorkspace {
  const owners = new Map([...earlier].map(([path, row]) => [keyOf(path), row]));
  return (row) => ({
    ...workspace,
    async save(path, content) {
      const owner = owners.get(keyOf(path)) ?? row;
      if (owner !== row) throw new Error(`row ${owner + 1} has already been saved to ${path}`);
      owners.set(keyOf(path), row);
      return workspace.save(path, content);
    },
  });
}
