// What a run tells the user at its start: the ways in which it will differ from what the spec seems to say.

import { isDeepStrictEqual } from "node:util";
import type { Program } from "../graph/program.ts";
import { writtenTasks } from "../graph/program.ts";
import type { Step, Task } from "../graph/task.ts";
import { isCommand, leavesSandbox } from "../graph/traits.ts";
import type { Host } from "../task/run.ts";
import { firstFew } from "../text/quote.ts";

/** `sandboxed` says whether the run's commands run in the sandbox. */
export function setUpNotices(
  root: Program,
  nested: Program[],
  sandboxed: boolean,
  host: Pick<Host, "followsWriterInGraph" | "isTrial">,
): string[] {
  const overruled = nested.filter((each) => hasLowerCap(each, root) || (sandboxed && hasOwnSandbox(each, root)));
  return [
    ...(sandboxed && !host.isTrial ? sandboxNotice(root, host) : []),
    ...overruled.map(({ name }) => `${name} is nested, so this run's caps and sandbox hold in place of its own`),
    ...nested.flatMap(({ name, setup, branch }) =>
      [setup && "setup", branch && "branch"].flatMap((key) =>
        key ? `${name} is nested, so its ${key} is not used: only the top-level spec's is` : [],
      ),
    ),
  ];
}

function sandboxNotice(program: Program, { followsWriterInGraph }: Pick<Host, "followsWriterInGraph">): string[] {
  const { graph, registry } = program;
  const isSandboxed = (task: Task, step: Step) =>
    isCommand(registry, step.specialist) &&
    !leavesSandbox(registry, step) &&
    (program.afterwards.includes(task) || followsWriterInGraph(program, graph, task, step));
  const ids = writtenTasks(program)
    .filter((task) => task.steps.some((step) => isSandboxed(task, step)))
    .map(({ id }) => id);
  if (!ids.length) return [];
  return [
    `${firstFew(ids, 5)} will run in the sandbox, on the run's copy of the files, where nothing else can be changed; \`sandbox: false\` lifts that for a task`,
  ];
}

const hasLowerCap = ({ limits }: Program, root: Program): boolean =>
  (["tokens", "cost_usd"] as const).some((cap) => (limits[cap] ?? Infinity) < (root.limits[cap] ?? Infinity));

function hasOwnSandbox({ sandbox, sandboxEnv }: Program, root: Program): boolean {
  const asksForMore = sandbox.network || sandbox.writable.length > 0 || Object.keys(sandboxEnv).length > 0;
  return asksForMore && !isDeepStrictEqual([sandbox, sandboxEnv], [root.sandbox, root.sandboxEnv]);
}
