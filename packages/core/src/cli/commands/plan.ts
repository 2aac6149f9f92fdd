import { needsPlanning, type Plan, planIn, writtenPlan } from "../../api/plan.ts";
import { loadPriced } from "../../api/validate.ts";
import { printable } from "../../diagnostics/printable.ts";
import type { Program } from "../../graph/program.ts";
import { type Estimate, REPORT_TOKENS } from "../../host/estimate.ts";
import { counted } from "../../views/format.ts";
import { mermaid } from "../../views/mermaid.ts";
import { planText } from "../../views/plan.ts";
import { inputsFrom, type RunFlags } from "../flags.ts";
import { colorful, print, printJson, say } from "../output.ts";

export default async function plan(spec: string, flags: RunFlags & { mermaid?: boolean }): Promise<number> {
  const program = await loadPriced(spec, flags);
  const { waves, tasks, estimate, run } = needsPlanning(program)
    ? await planGoal(program, flags)
    : await writtenPlan(program, flags);
  if (run && !waves.length) {
    if (flags.json) printJson(run);
    return (await import("../follow.ts")).EXIT_CODES[run.status];
  }
  if (flags.json) printJson({ waves });
  else if (flags.mermaid) print(mermaid(tasks, waves));
  else
    print(
      planText(tasks, waves, { color: colorful && process.stdout.isTTY, written: program.graph.tasks }) +
        (estimate ? `\n\n${describe(estimate)}` : ""),
    );
  return 0;
}

async function planGoal(program: Program, flags: RunFlags): Promise<Plan> {
  const [{ startRun }, { follow }] = await Promise.all([import("../../api/session.ts"), import("../follow.ts")]);
  const inputs = await inputsFrom(flags);
  const state = await follow({ ...flags, quiet: true }, (hooks) =>
    startRun(program, { ...flags, ...hooks, inputs, planOnly: true }),
  );
  const prompts = state.flows
    .get("")
    ?.plan?.map(({ id, prompt, done_when }) => `${id}: ${prompt}\n  Done when: ${done_when}`);
  if (prompts && !flags.quiet) say(`\n${printable(prompts.join("\n\n"))}\n\n`);
  return planIn(state);
}

function describe({ calls, exact, reviewed, cost_usd }: Estimate): string {
  const count = counted(calls, "model call");
  const lead = exact
    ? `${count}, with no retry`
    : reviewed
      ? `At least ${count} if every task runs, the review included`
      : `About ${count}; tools, lists, conditions or supervision may change that`;
  if (!calls) return `${lead}.`;
  if (cost_usd === null) return `${lead}. The cost is unknown, because a tier has no price.`;
  return `${lead}. Roughly $${Number(cost_usd.toPrecision(2))} for those, if each input and report is ${REPORT_TOKENS} tokens.`;
}
