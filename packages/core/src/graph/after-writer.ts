// Which steps come after a writer. It depends on the graph alone, so neither the schedule nor a wave's size changes it.
import type { Program } from "./program.ts";
import type { Graph, Specialist, Step, Task } from "./task.ts";
import { runsSpec } from "./traits.ts";
import { toWaves } from "./waves.ts";

export type IsWriter = (program: Program, specialist: Specialist) => boolean;

function hasWriter(program: Program, isWriter: IsWriter): boolean {
  const written = [...program.graph.tasks.values()].flatMap(({ steps }) => steps.map((step) => step.specialist));
  return [...written, ...(program.supervisor?.specialists ?? [])].some((each) => mayWrite(program, each, isWriter));
}

function mayWrite(program: Program, specialist: Specialist, isWriter: IsWriter): boolean {
  if (isWriter(program, specialist)) return true;
  return (
    runsSpec(program.registry, specialist) && [...program.nested.values()].some((each) => hasWriter(each, isWriter))
  );
}

/** A step comes after a writer if one is earlier in its chain, or if its task is deeper in the graph than a writer's. */
export function afterWriterIn(program: Program, graph: Graph, isWriter: IsWriter): (task: Task, step: Step) => boolean {
  const writes = ({ specialist }: Step) => mayWrite(program, specialist, isWriter);
  const layers = toWaves(graph, Number.POSITIVE_INFINITY);
  const first = layers.findIndex((ids) => ids.some((id) => graph.tasks.get(id)?.steps.some(writes)));
  const deeper = new Set(first < 0 ? [] : layers.slice(first + 1).flat());
  return ({ id, steps }, step) => deeper.has(id) || steps.slice(0, steps.indexOf(step)).some(writes);
}
