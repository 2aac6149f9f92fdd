import type { Graph, Task } from "./task.ts";
import { inDependencyOrder } from "./waves.ts";

export interface Cycle {
  /** Each waits for the next, and the last for the first. */
  ids: [string, ...string[]];
  message: string;
}

/** Links tasks, each of whose dependencies must be among them, and finds the cycles. */
export function buildGraph(tasks: Map<string, Task>): { graph: Graph; cycles: Cycle[] } {
  const earlier = new Set<string>();
  // A cycle needs a task that waits for itself or a later one, and most specs have none.
  let mayHaveCycle = false;
  for (const { id, dependencies } of tasks.values()) {
    mayHaveCycle ||= dependencies.some((dependency) => !earlier.has(dependency));
    earlier.add(id);
  }
  const graph = { tasks, dependants: dependantsIn(tasks) };
  return { graph, cycles: mayHaveCycle ? findCycles(tasks, blockedTasks(graph)) : [] };
}

function dependantsIn(tasks: Map<string, Task>): Graph["dependants"] {
  const dependants = new Map<string, string[]>();
  for (const { id, dependencies } of tasks.values()) {
    for (const dependency of new Set(dependencies)) {
      const known = dependants.get(dependency);
      if (known) known.push(id);
      else dependants.set(dependency, [id]);
    }
  }
  // A list that has been pushed to has room for 16 more. Its copy has none.
  for (const [id, list] of dependants) dependants.set(id, list.slice());
  return (id) => dependants.get(id) ?? [];
}

/** The tasks that can never start, because they are in a cycle or wait for one. */
function blockedTasks(graph: Graph): Set<string> {
  const blocked = new Set(graph.tasks.keys());
  for (const id of inDependencyOrder(graph)) blocked.delete(id);
  return blocked;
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
