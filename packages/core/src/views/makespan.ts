// Replays a graph of tasks on known durations, to compare schedules.
import TinyQueue from "tinyqueue";

export interface TimedTask {
  id: string;
  needs: string[];
  /** How long each of its units held a slot. */
  units: number[];
}

interface Node {
  units: number[];
  unitsStarted: number;
  unitsEnded: number;
  /** How many of the tasks that it needs have not ended. */
  waitingFor: number;
  /** The length of the longest path from its start to the end of the graph. */
  remainingPath: number;
  dependants: Node[];
}

/** How long the tasks take on so many slots, longest remaining path first. A task must be listed after its needs. */
export function makespan(tasks: TimedTask[], slots: number): number {
  const ready = new TinyQueue<Node>([], (a, b) => b.remainingPath - a.remainingPath);
  const running = new TinyQueue<{ node: Node; endsAt: number }>([], (a, b) => a.endsAt - b.endsAt);
  for (const node of graphOf(tasks)) if (node.waitingFor === 0) ready.push(node);
  let now = 0;

  function fillSlots(): void {
    for (let node = ready.peek(); node && running.length < slots; node = ready.peek()) {
      running.push({ node, endsAt: now + (node.units[node.unitsStarted] ?? 0) });
      node.unitsStarted++;
      if (node.unitsStarted === node.units.length) ready.pop();
    }
  }

  function endUnit(node: Node): void {
    node.unitsEnded++;
    if (node.unitsEnded < node.units.length) return;
    for (const dependant of node.dependants) {
      dependant.waitingFor--;
      if (dependant.waitingFor === 0) ready.push(dependant);
    }
  }

  fillSlots();
  for (let ended = running.pop(); ended; ended = running.pop()) {
    now = ended.endsAt;
    endUnit(ended.node);
    fillSlots();
  }
  return now;
}

/** A need that is not among `tasks` counts as met. A task with no unit takes no time. */
function graphOf(tasks: TimedTask[]): Node[] {
  const byId = new Map<string, Node>();
  for (const { id, needs, units } of tasks) {
    const needed = needs.flatMap((need) => byId.get(need) ?? []);
    const node: Node = {
      units: units.length ? units : [0],
      unitsStarted: 0,
      unitsEnded: 0,
      waitingFor: needed.length,
      remainingPath: 0,
      dependants: [],
    };
    for (const { dependants } of needed) dependants.push(node);
    byId.set(id, node);
  }
  const nodes = [...byId.values()];
  for (const node of nodes.toReversed()) {
    node.remainingPath = largest(node.units) + largest(node.dependants.map(({ remainingPath }) => remainingPath));
  }
  return nodes;
}

/** `Math.max(...numbers)` overflows the stack on a very long list. */
const largest = (numbers: number[]): number => numbers.reduce((a, b) => Math.max(a, b), 0);

/** The most spans that overlap at any moment, and at least 1. */
export function mostAtOnce(spans: [start: number, end: number][]): number {
  const ends = new TinyQueue<number>();
  let most = 1;
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    while ((ends.peek() ?? Infinity) <= start) ends.pop();
    ends.push(end);
    most = Math.max(most, ends.length);
  }
  return most;
}
