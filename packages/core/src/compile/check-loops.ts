// `redo`: where work may be sent back to, and what may run again then.

import { loopOf, withDependencies } from "../graph/relatives.ts";
import type { Graph, Step, Task } from "../graph/task.ts";
import { leavesSandbox } from "../graph/traits.ts";
import { DEFAULT_TYPE } from "../spec/defaults.ts";
import type { Spot } from "../spec/source.ts";
import { inside, report } from "../spec/source.ts";
import type { Context } from "./context.ts";
import { checkTaskId } from "./resolve-reference.ts";

/** `spotOf` gives where a task was written. Only the `candidates` can be sent work. */
export function checkLoops(graph: Graph, candidates: Task[], spotOf: (index: number) => Spot, context: Context): void {
  const ids = new Set(candidates.map(({ id }) => id));
  const unsandboxed = new Set(
    candidates.filter(({ steps }) => steps.some((step) => leavesSandbox(context.registry, step))),
  );
  for (const [index, task] of candidates.entries()) {
    if (task.redo === undefined) continue;
    const at = inside(spotOf(index), "redo");
    if (!checkTaskId(task.redo, task.redo, at, context)) continue;
    const fault = faultOf(graph, task, task.redo, ids) ?? faultIfItCannotFail(task);
    const outside = !fault && unsandboxed.size > 0 && loopOf(graph, task).find((each) => unsandboxed.has(each));
    if (fault) report(at, ...fault);
    else if (outside) {
      const fix =
        outside === task ? "remove one of the two" : `make it wait for the loop's end, with needs: ${task.id}`;
      report(at, `every round would run "${outside.id}" again, which has sandbox: false`, fix);
    }
  }
}

function faultOf(
  graph: Graph,
  task: Task,
  target: string,
  ids: Set<string>,
): [message: string, fix: string] | undefined {
  if (target === task.id) return ["a task cannot send work back to itself", "use retries alone"];
  if (task.keep) return ['"redo" and "keep" exclude one another', "put redo on a later task"];
  if (!ids.has(target)) return [`"${target}" is done and has landed before then begins`, "move this task to tasks"];
  if (task.dependencies.includes(target) || withDependencies(graph, task.id).has(target)) return undefined;
  return [`redo names a task upstream, and this task doesn't wait for "${target}"`, `add needs: ${target}`];
}

/** A critic that is a plain agent only reports, and its report is never a failure. */
function faultIfItCannotFail({ steps, checks, doneWhen }: Task): [message: string, fix: string] | undefined {
  const isPlain = ({ specialist }: Step) => specialist.type === DEFAULT_TYPE.task && !specialist.tools.length;
  if (checks.length || doneWhen || !steps.every(isPlain)) return undefined;
  return [
    "this task would never send work back, since nothing can fail its report",
    "give it specialist: reviewer, a check or done_when",
  ];
}
