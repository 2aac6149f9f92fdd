// Two rows that save to one path would lose one row's output.
import { normalize } from "node:path";
import type { Json } from "@wavework/sdk";
import type { RunWorkspace } from "../files/run-workspace.ts";
import type { Program } from "../graph/program.ts";
import { inputsScope, references, render } from "../graph/render.ts";
import { programsIn } from "../host/needs.ts";

/** The usual file systems of macOS and Windows ignore case. */
const keyOf = (path: string) => (process.platform === "linux" ? normalize(path) : normalize(path).toLowerCase());

/** Gives a check for each row in turn, of the paths that can be known before it runs. It throws on a clash. */
export function saveCheck(program: Program): (inputs: Record<string, Json>, line: number) => void {
  const templates = programsIn(program).flatMap((each) =>
    [...each.graph.tasks.values()].flatMap(({ save, condition }) =>
      save && !condition && references(save).every(({ root }) => root === "inputs" && each === program) ? [save] : [],
    ),
  );
  const savers = new Map<string, { line: number }>();
  return (inputs, line) => {
    // Rows of a JSON array may share a line.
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

/** Gives each row a workspace that won't save over another row's file. `earlier` has the row that saved each path. */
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
