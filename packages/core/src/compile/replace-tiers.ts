import type { Program } from "../graph/program.ts";
import type { Specialist, Tiered } from "../graph/task.ts";
import { callsModel } from "../graph/traits.ts";
import { tiersInFlag } from "../spec/tiers.ts";

/** `--tier`: puts every written task, and all that the supervisor may assign, on one tier or one ladder. */
export function replaceTiers(
  { graph, afterwards, supervisor, registry }: Pick<Program, "graph" | "afterwards" | "supervisor" | "registry">,
  flag: string,
): void {
  const rungs = tiersInFlag(flag);
  // A ladder brings retries with it, which a command must not get.
  const tierFor = (specialist: Specialist): Tiered => ({
    tier: rungs[0] ?? flag,
    ladder: rungs.length > 1 && callsModel(registry, specialist) ? rungs : undefined,
  });
  for (const task of [...graph.tasks.values(), ...afterwards])
    task.steps = task.steps.map((step) => ({ ...step, ...tierFor(step.specialist) }));
  if (supervisor) supervisor.specialists = supervisor.specialists.map((each) => ({ ...each, ...tierFor(each) }));
}
