import type { Graph, Task } from "./task.ts";

/** A task, and all that can be reached from it. */
function reachedFrom(start: string, next: (id: string) => readonly string[]): Set<string> {
  const found = new Set([start]);
  for (const id of found) for (const other of next(id)) found.add(other);
  return found;
}

/** A task, and all that depends on it. */
export const withDependants = (graph: Graph, id: string): Set<string> => reachedFrom(id, graph.dependants);

/** A task, and all that it depends on. */
export const withDependencies = ({ tasks }: Graph, id: string): Set<string> =>
  reachedFrom(id, (each) => tasks.get(each)?.dependencies ?? []);

/** The tasks that a round of a task's `redo` runs again. Those that depend on the task itself have not run by then. */
export function loopOf(graph: Graph, { id, redo = id }: Task): Task[] {
  const later = withDependants(graph, id);
  later.delete(id);
  return [...withDependants(graph, redo)].flatMap((each) => (later.has(each) ? [] : (graph.tasks.get(each) ?? [])));
}
