import type { Program } from "../graph/program.ts";
import { references } from "../graph/render.ts";
import type { Task } from "../graph/task.ts";
import { addUsage, noUsage } from "../journal/usage.ts";
import { costOf } from "../model/prices.ts";
import { mayServeAsReview, reviewerStep } from "../review/pick-reviewer.ts";
import type { Env } from "../spec/secrets.ts";
import { overseerTier } from "../task/consult.ts";
import { keylessRates } from "./known-prices.ts";
import { surelyWrites, willBeReviewed } from "./will-be-reviewed.ts";

/** The length that an estimate takes each report, and each input, to have. */
export const REPORT_TOKENS = 500;

/** What a clean run of the written tasks should take. */
export interface Estimate {
  calls: number;
  /** Tools, lists, conditions, nested specs or a supervisor leave the real number open. */
  exact: boolean;
  /** The calls include one for the review that the run adds. */
  reviewed: boolean;
  /** Null when a price is unknown. */
  cost_usd: number | null;
}

const copies = ({ items }: Task): number | undefined => {
  if (!items) return 1;
  if (!("list" in items)) return undefined;
  return "list" in items.list
    ? items.list.list.length
    : "json" in items.list && Array.isArray(items.list.json)
      ? items.list.json.length
      : undefined;
};

export async function estimate(program: Program, waves: string[][], env: Env): Promise<Estimate> {
  const { graph, registry, supervisor } = program;
  const byTier = new Map<string, ReturnType<typeof noUsage>>();
  const add = (tier: string, calls: number, input: number) => {
    const usage = { ...noUsage(), calls, input_tokens: calls * input, output_tokens: calls * REPORT_TOKENS };
    byTier.set(tier, addUsage(byTier.get(tier) ?? noUsage(), usage));
  };
  let exact = !supervisor && program.review !== "always";

  for (const task of graph.tasks.values()) {
    if (copies(task) === undefined || task.condition) exact = false;
    for (const { specialist, prompt, tier } of task.steps) {
      if (specialist.tools.length || !["agent", "command", "approval"].includes(specialist.type)) exact = false;
      const type = registry.subagents.get(specialist.type);
      if (type?.model === false) continue;
      const written = [type?.instructions, ...specialist.instructions, ...prompt]
        .filter((part) => typeof part === "string")
        .join("");
      add(
        tier,
        copies(task) ?? 1,
        Math.ceil(written.length / 4) + REPORT_TOKENS * Math.max(references(prompt).length, task.needs.length),
      );
    }
  }
  for (const ids of program.schedule === "eager" ? waves.flat().map((id) => [id]) : waves) {
    const judged = ids.filter((id) => supervisor || graph.tasks.get(id)?.doneWhen).length;
    if (judged) add(overseerTier(program), 1, (judged + 1) * REPORT_TOKENS);
  }
  if (supervisor && !program.output) add(supervisor.tier, 1, 2 * REPORT_TOKENS);
  const reviewed = willBeReviewed(program) && !endsInReview(program, waves);
  if (reviewed) add(reviewerStep({ program }, "").tier, 1, 2 * REPORT_TOKENS);

  const total = noUsage();
  for (const [name, usage] of byTier) {
    const { rates } = await keylessRates(program, name, env);
    const each = { input_tokens: usage.input_tokens / usage.calls || 0, output_tokens: REPORT_TOKENS };
    addUsage(total, { ...usage, cost_usd: rates ? costOf(rates, each) * usage.calls : null });
  }
  return { calls: total.calls, exact, reviewed, cost_usd: total.cost_usd };
}

/** Whether a written reviewer comes after every writer, and so serves as the run's review. */
function endsInReview(program: Program, waves: string[][]): boolean {
  const lastWith = (fits: (task: Task) => boolean) =>
    waves.findLastIndex((ids) => ids.flatMap((id) => program.graph.tasks.get(id) ?? []).some(fits));
  const mayWrite = ({ steps }: Task) =>
    steps.some(({ specialist }) => specialist.type === "spec" || surelyWrites(program, specialist));
  return lastWith((task) => mayServeAsReview(task)) > lastWith(mayWrite);
}
