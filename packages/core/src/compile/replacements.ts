import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import { references } from "../graph/render.ts";
import type { Reference, Task } from "../graph/task.ts";
import { valuesOf } from "../graph/task.ts";
import { taskShape } from "./shapes.ts";

/**
 * Holds each task that `replaces` others to what was asked of those, and makes their dependants wait for it.
 * It changes the map, and no task in it.
 */
export function applyReplacements(tasks: Map<string, Task>): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  const before = new Map(tasks);
  const replacedBy = new Map<string, string[]>();
  for (const task of before.values()) {
    if (!task.replaces) continue;
    const ids = new Set(task.replaces);
    for (const id of ids) for (const earlier of before.get(id)?.replaces ?? []) ids.add(earlier);
    const replacement = inherit(
      task,
      [...ids].flatMap((id) => before.get(id) ?? []),
    );
    if (ids.has(task.id))
      diagnostics.push({ message: `the task "${task.id}" replaces itself`, fix: "a new task takes a new id" });
    else if (verificationReferences(replacement).some(({ root }) => root === "item")) {
      diagnostics.push({ message: `the task "${task.id}" cannot replace one that is checked or saved item by item` });
    } else {
      tasks.set(task.id, replacement);
      for (const id of ids) replacedBy.set(id, [...(replacedBy.get(id) ?? []), task.id]);
    }
  }

  for (const task of replacedBy.size > 0 ? tasks.values() : []) {
    // Those that stand in for a task may read its report without waiting for one another.
    const added = task.dependencies
      .map((id) => replacedBy.get(id) ?? [])
      .filter((ids) => !ids.includes(task.id))
      .flat();
    if (added.length > 0) tasks.set(task.id, { ...task, dependencies: [...new Set([...task.dependencies, ...added])] });
  }
  return diagnostics;
}

function inherit(task: Task, replaced: Task[]): Task {
  const all = [task, ...replaced];
  const schema = replaced.map((each) => (each.items ? taskShape(each) : each.steps.at(-1)?.schema)).find(Boolean);
  // The supervisor may set its own tasks new criteria. The user's stay.
  const judged = [task, ...replaced.filter(({ planned }) => !planned)];
  const criteria = judged.flatMap(({ doneWhen }) => (doneWhen ? ["\n\n", ...doneWhen] : [])).slice(1);
  const save = replaced.find((each) => each.save)?.save;
  const replacement: Task = {
    ...task,
    steps: schema ? task.steps.map((step) => ({ ...step, schema })) : task.steps,
    checks: [...new Set(all.flatMap(({ checks }) => checks))],
    ...(criteria.length > 0 && { doneWhen: criteria }),
    ...(save && { save }),
  };
  const read = verificationReferences(replacement).flatMap((reference) =>
    reference.root === "tasks" ? [reference.name] : [],
  );
  return { ...replacement, dependencies: [...new Set([...task.dependencies, ...read])] };
}

const verificationReferences = ({ checks, doneWhen = [], save = [] }: Task): Reference[] =>
  [...checks.flatMap(valuesOf), doneWhen, save].flatMap(references);
