// What a run tells the user at its start: the ways in which it will differ from what the spec seems to say.
import type { Program } from "../graph/program.ts";
import type { Step } from "../graph/task.ts";
import { isCommand } from "../graph/traits.ts";
import { firstFew } from "../text/quote.ts";

/** `sandboxed` says whether the run's commands run in the sandbox. */
export function setUpNotices(root: Program, nested: Program[], sandboxed: boolean): string[] {
  const overruled = nested.filter((each) => hasLowerCap(each, root) || (sandboxed && hasOwnSandbox(each, root)));
  return [
    ...(sandboxed ? sandboxNotice(root) : []),
    ...overruled.map(({ name }) => `${name} is nested, so this run's caps and sandbox hold in place of its own`),
  ];
}

function sandboxNotice({ graph, registry }: Program): string[] {
  const isSandboxed = ({ specialist, unsandboxed }: Step) => isCommand(registry, specialist) && !unsandboxed;
  const ids = [...graph.tasks.values()].filter(({ steps }) => steps.some(isSandboxed)).map(({ id }) => id);
  if (!ids.length) return [];
  return [
    `${firstFew(ids, 5)} will run in the sandbox, where nothing outside the workspace can be changed; \`sandbox: false\` lifts that for a task`,
  ];
}

const hasLowerCap = ({ limits }: Program, root: Program): boolean =>
  (["tokens", "cost_usd"] as const).some((cap) => (limits[cap] ?? Infinity) < (root.limits[cap] ?? Infinity));

function hasOwnSandbox({ sandbox }: Program, root: Program): boolean {
  const asksForMore = sandbox.network || sandbox.writable.length > 0;
  return asksForMore && JSON.stringify(sandbox) !== JSON.stringify(root.sandbox);
}
