import type { Graph } from "./task.ts";

const NONE: ReadonlySet<string> = new Set();

/** The tasks that are not settled, each after its dependencies. Those in or after a cycle are left out. */
export function inDependencyOrder(graph: Graph, settled = NONE): string[] {
  const waiting = new Map<string, number>();
  const order: string[] = [];
  for (const { id, dependencies } of graph.tasks.values()) {
    if (settled.has(id)) continue;
    const count = dependencies.filter((dependency) => !settled.has(dependency)).length;
    if (count === 0) order.push(id);
    else waiting.set(id, count);
  }
  for (const id of order) {
    for (const dependant of graph.dependants(id)) {
      const count = waiting.get(dependant);
      if (count === 1) order.push(dependant);
      if (count !== undefined) waiting.set(dependant, count - 1);
    }
  }
  return order;
}

/** The waves of the tasks that are not settled, each in written order. A wave larger than `waveSize` is split into even parts. */
export function toWaves(graph: Graph, waveSize: number, settled = NONE): string[][] {
  const depths = new Map<string, number>();
  for (const id of inDependencyOrder(graph, settled))
    depths.set(id, longest(graph.tasks.get(id)?.dependencies ?? [], depths) + 1);
  const layers: string[][] = Array.from({ length: longest(depths.keys(), depths) }, () => []);
  for (const id of graph.tasks.keys()) layers[(depths.get(id) ?? 0) - 1]?.push(id);
  return layers.flatMap((layer) => splitEvenly(layer, waveSize));
}

function splitEvenly(ids: string[], maxSize: number): string[][] {
  const parts = Math.max(1, Math.ceil(ids.length / maxSize));
  const startOf = (part: number) => Math.ceil((part * ids.length) / parts);
  return Array.from({ length: parts }, (_, part) => ids.slice(startOf(part), startOf(part + 1)));
}

/** For each task, the number of tasks in the longest chain that starts with it. */
export function remainingPaths(graph: Graph): Map<string, number> {
  const lengths = new Map<string, number>();
  for (const id of inDependencyOrder(graph).reverse()) lengths.set(id, longest(graph.dependants(id), lengths) + 1);
  return lengths;
}

function longest(ids: Iterable<string>, lengths: Map<string, number>): number {
  let most = 0;
  for (const id of ids) most = Math.max(most, lengths.get(id) ?? 0);
  return most;
}
