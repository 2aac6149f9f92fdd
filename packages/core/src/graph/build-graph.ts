import { Graph as Edges } from "@dagrejs/graphlib";
import type { Graph, Task } from "./task.ts";
import { inDependencyOrder } from "./waves.ts";

export interface Cycle {
  /** Each waits for the next, and the last for the first. */
  ids: [string, ...string[]];
  message: string;
}

/** Links tasks, each of whose dependencies must be among them, and finds the cycles. */
export function buildGraph(tasks: Map<string, Task>): { graph: Graph; cycles: Cycle[] } {
  const edges = new Edges();
  const seen = new Set<string>();
  let looksAhead = false;
  for (const { id, dependencies } of tasks.values()) {
    for (const dependency of dependencies) {
      edges.setEdge(dependency, id);
      looksAhead ||= !seen.has(dependency);
    }
    seen.add(id);
  }
  const graph = { tasks, dependants: (id: string) => edges.successors(id) ?? [] };
  return { graph, cycles: looksAhead ? findCycles(graph) : [] };
}

/** graphlib's own search recurses, and overflows the stack on a long chain. */
function findCycles(graph: Graph): Cycle[] {
  const free = new Set(inDependencyOrder(graph));
  const walked = new Set(free);
  const cycles: Cycle[] = [];
  for (const start of graph.tasks.keys()) {
    const trail: string[] = [];
    let id: string | undefined = start;
    for (
      ;
      id !== undefined && !walked.has(id);
      id = graph.tasks.get(id)?.dependencies.find((other) => !free.has(other))
    ) {
      walked.add(id);
      trail.push(id);
    }
    if (id === undefined || !trail.includes(id)) continue;
    const ids: Cycle["ids"] = [id, ...trail.slice(trail.indexOf(id) + 1)];
    const spelled = ids.length > 20 ? [...ids.slice(0, 10), `(${ids.length - 15} more)`, ...ids.slice(-5)] : ids;
    const message =
      ids.length === 1
        ? `the task "${id}" waits for itself`
        : `these tasks wait for one another: ${[...spelled, id].join(" → ")}`;
    cycles.push({ ids, message });
  }
  return cycles;
}
