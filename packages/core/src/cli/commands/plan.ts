import { needsPlanning, type Plan, planIn, writtenPlan } from "../../api/plan.ts";
import { loadChecked } from "../../api/validate.ts";
import { printable } from "../../diagnostics/printable.ts";
import type { Program } from "../../graph/program.ts";
import { writtenTasks } from "../../graph/program.ts";
import { estimateText } from "../../views/estimate.ts";
import { mermaid } from "../../views/mermaid.ts";
import { planText } from "../../views/plan.ts";
import { inputsFrom, type RunFlags } from "../flags.ts";
import { colorfulStdout, print, printJson, say } from "../output.ts";

export default async function plan(
  spec: string,
  flags: RunFlags & { mermaid?: boolean; batchApi?: boolean },
): Promise<number> {
  const program = await loadChecked(spec, flags);
  if (flags.batchApi && flags.replies === undefined)
    await (await import("../../fanout/service/served-routes.ts")).checkServicesAhead(program, process.env);
  const { waves, tasks, estimate, run } = needsPlanning(program)
    ? await planGoal(program, flags)
    : await writtenPlan(program, { ...flags, inputs: await inputsFrom(flags) });
  // Planning failed or was stopped.
  if (run && !waves.length) {
    if (flags.json) printJson(run);
    return (await import("../follow.ts")).EXIT_CODES[run.status];
  }
  if (flags.json) printJson({ waves });
  else if (flags.mermaid) print(mermaid(tasks, waves));
  else {
    const text = planText(tasks, waves, {
      color: colorfulStdout,
      written: new Map(writtenTasks(program).map((task) => [task.id, task])),
    });
    print(estimate ? `${text}\n\n${estimateText(estimate)}` : text);
  }
  return 0;
}

async function planGoal(program: Program, flags: RunFlags): Promise<Plan> {
  const [{ startRun }, { follow }] = await Promise.all([import("../../api/start-run.ts"), import("../follow.ts")]);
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
