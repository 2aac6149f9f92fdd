import type { PlannedTask, TaskOutline } from "@wavework/sdk";
import type { Graph, Task } from "../graph/task.ts";
import type { Flow } from "../task/flow.ts";

export function outlineOf({ id, steps, dependencies, planned }: Task, scope = ""): TaskOutline {
  const specialist = [...new Set(steps.map((step) => step.specialist.name))].join(" → ");
  const needs = scope ? dependencies.map((other) => scope + other) : dependencies;
  return { id: scope + id, specialist, needs, by: planned ? "supervisor" : undefined };
}

/** Makes these the flow's tasks and waves, and journals them. */
export function setTimetable(
  flow: Flow,
  graph: Graph,
  waves: string[][],
  supervised: { plan?: PlannedTask[]; replanned?: string } = {},
): void {
  const { run, scope, program } = flow;
  const tasks = [...graph.tasks.values()];
  flow.graph = graph;
  flow.waves = waves;
  flow.standIns = new Map(tasks.flatMap(({ id, replaces = [] }) => replaces.map((failed) => [failed, id])));
  run.journal.emit({
    type: "scheduled",
    scope,
    schedule: program.schedule,
    tasks: tasks.map((task) => outlineOf(task, scope)),
    waves: scope ? waves.map((ids) => ids.map((id) => scope + id)) : waves,
    ...supervised,
  });
}

/** Whether waves hold exactly a graph's tasks, each after all that it waits for. */
export function wavesFit(waves: string[][], { tasks }: Graph): boolean {
  const before = new Set<string>();
  for (const ids of waves) {
    if (!ids.every((id) => tasks.get(id)?.dependencies.every((other) => before.has(other)))) return false;
    for (const id of ids) before.add(id);
  }
  return before.size === tasks.size;
}
