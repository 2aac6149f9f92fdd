import type { Json } from "@wavework/sdk";
import { messageOf } from "../diagnostics/diagnostic.ts";
import { references, render } from "../graph/render.ts";
import type { Task } from "../graph/task.ts";
import { isApproval } from "../graph/traits.ts";
import { attemptAt } from "../journal/attempts.ts";
import { type Flow, finalTasks, type Settled, scopeOf, settledFor } from "../task/flow.ts";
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
  // What a task reported before it failed is not verified, so it is no result.
  const verified = (settled?: Settled) => (settled?.status === "failed" ? "" : (settled?.output ?? null));
  const outputs = resultTasks(flow).map((id): [string, Json] => [id, verified(settledFor(flow, id))]);
  return outputs.length === 1 ? { output: outputs[0]?.[1] } : { output: Object.fromEntries(outputs), byTask: true };
}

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
  const { program, run, prefix } = flow;
  if (!dependencies.length || !steps.every(({ specialist }) => isApproval(program.registry, specialist))) return false;
  // A stored run of format 1 keeps its result, or the tasks that were built on it would run again.
  if (attemptAt(run.journal.state, { task: prefix + id })?.format1) return false;
  // A plugin's type may ask first, and then do something and report it.
  const { status, output } = settledFor(flow, id) ?? {};
  return status === "skipped" || [output].flat().every((each) => each === "approved");
}
