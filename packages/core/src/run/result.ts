import type { Json, StepRef } from "@wavework/sdk";
import { messageOf } from "../diagnostics/diagnostic.ts";
import { references, render } from "../graph/render.ts";
import type { Step, Task } from "../graph/task.ts";
import { isApproval } from "../graph/traits.ts";
import { attemptAt } from "../journal/attempts.ts";
import { type Flow, finalTasks, scopeOf, settledFor, standInFor } from "../task/flow.ts";
import type { FlowResult } from "../verify/inspection.ts";

/** The spec's `output`; else that of the one task that nothing depends on; else theirs, each under its id. */
export function flowResult(flow: Flow, failure?: string): FlowResult {
  const { output } = flow.program;
  if (output) {
    const named = references(output).flatMap((reference) => (reference.root === "tasks" ? [reference.name] : []));
    if (failure && !named.every((id) => settledFor(flow, id)?.status === "done")) return { failure };
    try {
      return { failure, output: render(output, scopeOf(flow)) };
    } catch (error) {
      return { failure: failure ?? `output: ${messageOf(error)}` };
    }
  }
  if (failure) return { failure };
  const outputs = resultTasks(flow).map((id): [string, Json] => [id, workOf(flow, standInFor(flow, id))]);
  return outputs.length === 1 ? { output: outputs[0]?.[1] } : { output: Object.fromEntries(outputs), byTask: true };
}

/** A task's output. If its chain ends in an approval, that is the work which was approved. */
function workOf(flow: Flow, id: string): Json {
  const { status, output = null } = flow.settled.get(id) ?? {};
  // What a task reported before it failed is not verified, so it is no result.
  if (status === "failed") return "";
  const { steps, items } = flow.graph.tasks.get(id) as Task;
  const { state } = flow.run.journal;
  const task = flow.prefix + id;

  function approvedWork(report: Json, item?: number): Json {
    let work = report;
    for (let step = steps.length - 1; step > 0 && work === "approved"; step--) {
      if (!givesWayToWork(flow, steps[step] as Step, { task, item, step })) break;
      work = attemptAt(state, { task, item, step: step - 1 })?.output ?? null;
    }
    return work;
  }
  const keptItem = state.tasks.get(task)?.keptItem;
  const isListOfItems = items && keptItem === undefined && Array.isArray(output);
  return isListOfItems ? output.map(approvedWork) : approvedWork(output, keptItem);
}

/** An approval does, but a stored run of format 1 keeps its result, or the tasks that were built on it would run again. */
const givesWayToWork = ({ program, run }: Flow, { specialist }: Step, place: StepRef): boolean =>
  isApproval(program.registry, specialist) && !attemptAt(run.journal.state, place)?.format1;

/** The final tasks. If the spec ends in an approval, they are those that would be final without it. */
function resultTasks(flow: Flow): string[] {
  const { tasks, dependants } = flow.graph;
  const approvals = new Set<string>();
  let ids = finalTasks(flow);
  while (ids.length === 1) {
    const task = tasks.get(ids[0] as string) as Task;
    if (!onlyApproves(flow, task)) break;
    approvals.add(task.id);
    ids = [...tasks.keys()].filter((id) => !approvals.has(id) && dependants(id).every((each) => approvals.has(each)));
  }
  return ids;
}

/** Whether a task asks for a yes to earlier work, and has nothing of its own to report. */
function onlyApproves(flow: Flow, { id, steps, dependencies }: Task): boolean {
  const task = flow.prefix + id;
  if (!dependencies.length || !steps.every((step) => givesWayToWork(flow, step, { task }))) return false;
  // A plugin's type may ask first, and then do something and report it.
  const { status, output } = settledFor(flow, id) ?? {};
  return status === "skipped" || [output].flat().every((each) => each === "approved");
}
