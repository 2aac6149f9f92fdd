import { alg, Graph as Edges } from "@dagrejs/graphlib";
import type { Graph, Task } from "./task.ts";

export interface Cycle {
  /** Each waits for the next, and the last for the first. */
  ids: [string, ...string[]];
  message: string;
}

/** Links tasks, each of whose dependencies must be among them, and finds the cycles. */
export function buildGraph(tasks: Map<string, Task>): { graph: Graph; cycles: Cycle[] } {
  const graph = { tasks, dependants: dependantsIn(tasks) };
  return { graph, cycles: mayHaveCycle(tasks) ? findCycles(tasks, blockedTasks(tasks)) : [] };
}

/** A cycle needs a task that waits for itself or a later one, and most specs have none. */
function mayHaveCycle(tasks: Map<string, Task>): boolean {
  const earlier = new Set<string>();
  for (const { id, dependencies } of tasks.values()) {
    if (dependencies.some((dependency) => !earlier.has(dependency))) return true;
    earlier.add(id);
  }
  return false;
}

/** A graph of graphlib's would take over a kilobyte a task, for as long as the run lasts. */
function dependantsIn(tasks: Map<string, Task>): Graph["dependants"] {
  const dependants = new Map<string, string[]>();
  for (const { id, dependencies } of tasks.values()) {
    for (const dependency of new Set(dependencies)) {
      const known = dependants.get(dependency);
      if (known) known.push(id);
      else dependants.set(dependency, [id]);
    }
  }
  // V8 gives a list that has been pushed to room for 16 more entries. A copy frees that memory.
  for (const [id, list] of dependants) dependants.set(id, list.slice());
  return (id) => dependants.get(id) ?? [];
}

/**
 * The tasks that can never start, because they are in a cycle or wait for one.
 * graphlib's `findCycles` and `topsort` recurse, and overflow the stack on a long chain. Its traversals don't.
 */
function blockedTasks(tasks: Map<string, Task>): Set<string> {
  const edges = new Edges();
  for (const { id, dependencies } of tasks.values())
    for (const dependency of dependencies) edges.setEdge(dependency, id);
  const finishedAt = new Map(alg.postorder(edges, edges.nodes()).map((id, position) => [id, position]));
  // A depth-first search finishes an edge's target before its source, unless the edge closes a cycle.
  const closing = edges.edges().filter(({ v, w }) => Number(finishedAt.get(w)) >= Number(finishedAt.get(v)));
  const inCycles = closing.map(({ w }) => w);
  return new Set(alg.preorder(edges, inCycles));
}

/** Every blocked task waits for a blocked one, so following those dependencies always leads into a cycle. */
function findCycles(tasks: Map<string, Task>, blocked: Set<string>): Cycle[] {
  const unvisited = new Set(blocked);
  const cycles: Cycle[] = [];
  for (const start of tasks.keys()) {
    const trail: string[] = [];
    let id: string | undefined = start;
    while (id !== undefined && unvisited.delete(id)) {
      trail.push(id);
      id = tasks.get(id)?.dependencies.find((dependency) => blocked.has(dependency));
    }
    if (id === undefined || !trail.includes(id)) continue;
    const ids: Cycle["ids"] = [id, ...trail.slice(trail.indexOf(id) + 1)];
    cycles.push({ ids, message: describeCycle(ids) });
  }
  return cycles;
}

function describeCycle(ids: Cycle["ids"]): string {
  const [first] = ids;
  if (ids.length === 1) return `the task "${first}" waits for itself`;
  const shown = ids.length > 20 ? [...ids.slice(0, 10), `(${ids.length - 15} more)`, ...ids.slice(-5)] : ids;
  return `these tasks wait for one another: ${[...shown, first].join(" → ")}`;
}
