import { buildGraph } from "../graph/build-graph.ts";
import type { Graph, Task } from "../graph/task.ts";
import { isCommand } from "../graph/traits.ts";
import { readDuration } from "../spec/duration.ts";
import type { TaskEntry } from "../spec/schema.ts";
import type { Spot } from "../spec/source.ts";
import { inside, lostAKey, report, type Written, wasDropped } from "../spec/source.ts";
import { asList } from "../spec/values.ts";
import { checkLadders } from "./check-ladders.ts";
import { checkLoops } from "./check-loops.ts";
import { checkSavePath } from "./check-paths.ts";
import { compileChecks } from "./compile-checks.ts";
import { compileCondition } from "./compile-condition.ts";
import { compileItems, inChunks } from "./compile-items.ts";
import type { Roster } from "./compile-specialists.ts";
import { compileSteps } from "./compile-steps.ts";
import { compileTemplate } from "./compile-template.ts";
import { compileAllowance, compileKeep } from "./compile-tolerance.ts";
import type { Context, Reach } from "./context.ts";
import { checkTaskId } from "./resolve-reference.ts";

export type Uses = NonNullable<Reach["uses"]>;

export const idOf = (entry: TaskEntry | undefined, index: number): string => entry?.id ?? `task-${index + 1}`;

export function compileTasks(entries: TaskEntry[], roster: Roster, context: Context, isSupervised: boolean): Graph {
  const { tasks } = context;
  // Only a task that waits for one that is not above it can close a cycle.
  const lookingAhead = new Map<string, Uses>();
  for (const [index, value = {}] of entries.entries()) {
    const id = idOf(value, index);
    const at = inside(context.at, "tasks", index);
    const uses: Uses = new Map();
    const above = index > 0 ? idOf(entries[index - 1], index - 1) : undefined;
    const task = compileTask(id, { value, at }, roster, { context, uses, previous: previousOf({ value, at }, above) });
    if (task.dependencies.some((other) => !tasks.has(other))) lookingAhead.set(id, uses);
    checkLadders(task, { value, at }, { siblings: entries, isSupervised }, context);
    addTask(task, at, context);
  }

  const { graph, cycles } = buildGraph(tasks);
  for (const { ids, message } of cycles) {
    const use = ids.map((id, index) => lookingAhead.get(id)?.get(ids[index + 1] ?? ids[0])).find(Boolean);
    report(use?.at ?? context.at, message, "remove this dependency, or another in the cycle", use);
  }
  // The places are known only if no task was dropped for its id.
  if (entries.some((entry) => entry?.redo) && tasks.size === entries.length)
    checkLoops(graph, [...tasks.values()], (index) => inside(context.at, "tasks", index), context);
  return graph;
}

export function addTask(task: Task, at: Spot, { tasks }: Context): void {
  if (!tasks.has(task.id)) tasks.set(task.id, task);
  else report(inside(at, "id"), `two tasks have the id "${task.id}"`, "give each task an id of its own");
}

export function previousOf({ value, at }: Written<TaskEntry>, above: string | undefined): Reach["previous"] {
  const [need, second] = new Set(asList(value.needs).flat());
  const task = need ?? above;
  if (second)
    return { problem: "could be any of this task's needs", fix: `name the one that you mean: {tasks.${need}.output}` };
  if (need === undefined && wasDropped(inside(at, "needs"))) return { shape: {} };
  return task === undefined
    ? { problem: "has no value in the first task", fix: "add needs, or use {inputs.NAME}" }
    : { task };
}

export function compileTask(
  id: string,
  written: Written<TaskEntry>,
  roster: Roster,
  outer: Reach & { uses: Uses },
): Task {
  const { value, at } = written;
  const { context, uses } = outer;
  asList(value.needs).forEach((need, index) => {
    const needAt = inside(at, "needs", index);
    if (checkTaskId(need, need, needAt, context)) uses.set(need, { at: needAt, text: need });
  });
  const needs = [...uses.keys()];
  const condition = value.if === undefined ? undefined : compileCondition(value.if, inside(at, "if"), outer);
  const list = value.for_each === undefined ? undefined : compileItems(value.for_each, inside(at, "for_each"), outer);
  const each = list && value.chunk ? inChunks(list) : list;
  const itemReads: string[][] = [];
  const hasItems = each || wasDropped(inside(at, "for_each"));
  const reach = hasItems ? { ...outer, item: each?.shape ?? (() => ({})), itemReads } : outer;
  if (value.chunk && !hasItems && !lostAKey(at))
    report(inside(at, "chunk"), '"chunk" goes only with "for_each"', "add for_each, or remove it", "key");

  const steps = compileSteps(written, roster, reach);
  const specialists = new Set([
    roster.get(value.specialist ?? "")?.specialist,
    ...steps.map((step) => step.specialist),
  ]);
  const checks = [
    ...[...specialists].flatMap((specialist) => specialist?.checks ?? []),
    ...compileChecks(value.check, inside(at, "check"), reach),
  ];
  const task: Task = { id, steps, needs, dependencies: needs, checks };
  if (condition) task.condition = condition;
  if (value.done_when !== undefined) task.doneWhen = compileTemplate(value.done_when, inside(at, "done_when"), reach);
  if (value.save !== undefined) {
    task.save = compileTemplate(value.save, inside(at, "save"), reach);
    checkSavePath(task.save, inside(at, "save"), reach);
  }
  if (value.timeout !== undefined) task.timeoutMs = readDuration(value.timeout, inside(at, "timeout"));
  if (value.retries !== undefined) task.retries = value.retries;
  if (value.redo !== undefined) task.redo = value.redo;
  if (value.once) task.once = true;
  if (value.once && !steps.some(({ specialist }) => isCommand(context.registry, specialist))) {
    report(
      inside(at, "once"),
      '"once" goes only with "run"',
      "for a check, write it beside the check's own key",
      "key",
    );
  }
  if (each && !value.keep && value.save !== undefined && !/\{item[.}]/.test(value.save)) {
    report(
      inside(at, "save"),
      "every item would be saved to this one file",
      "put {item} or one of its fields in the path, or save the list from a later task",
    );
  }
  if (value.keep) task.keep = compileKeep(task, written, context);
  if (value.allow_failure) task.mayFail = compileAllowance(task, written, context);
  // Only now is all known that the task reads from an item.
  if (each) task.items = each.source(itemReads);
  if (value.chunk) task.chunk = value.chunk;
  task.dependencies = [...uses.keys()];
  return task;
}
