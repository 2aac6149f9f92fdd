import type { TaskOutline } from "@wavework/sdk";
import type { Program } from "../graph/program.ts";
import { toWaves } from "../graph/waves.ts";
import { type Estimate, estimate } from "../host/forecast/estimate.ts";
import { programsIn } from "../host/needs.ts";
import { type RunResult, resultOf } from "../journal/result.ts";
import type { RunState } from "../journal/state.ts";
import { outlineOf, outlinesOfThen, withThen } from "../schedule/timetable.ts";
import { checkSpecArguments } from "./check-arguments.ts";
import type { RunOptions, SpecObject } from "./options.ts";
import { loadChecked } from "./validate.ts";

export interface Plan {
  /** Empty if the supervisor gave no valid plan. */
  waves: string[][];
  tasks: TaskOutline[];
  /** For written tasks: the calls and cost of a clean run. */
  estimate?: Estimate;
  /** For a goal: the run that planned it, left to be resumed. */
  run?: RunResult;
}

export const needsPlanning = ({ supervisor, graph }: Program): boolean => Boolean(supervisor) && !graph.tasks.size;

export async function writtenPlan(program: Program, options: RunOptions & { batchApi?: boolean }): Promise<Plan> {
  const { env = process.env, workspace, inputs, batchApi } = options;
  const waves = toWaves(program.graph, program.limits.wave_size);
  const tasks = [...program.graph.tasks.values()].map((task) => outlineOf(task));
  tasks.push(...outlinesOfThen(program, program.graph));
  const estimated = await estimate(program, waves, { env, workspace, inputs, batchApi });
  if (program.branch || programsIn(program).some(({ ruleFiles }) => ruleFiles))
    await (await import("./check-workspace.ts")).checkWorkspace(
      program,
      { env, workspace, inputs },
      estimated.missingInputs,
    );
  return { waves: withThen(waves, program), tasks, estimate: estimated };
}

export function planIn(state: RunState): Plan {
  const run = resultOf(state);
  const tasks = [...state.tasks.values()].map(({ id, specialist, needs, by, afterwards }) => ({
    id,
    specialist,
    needs,
    by,
    afterwards,
  }));
  return { waves: run.waves, tasks, run };
}

/**
 * Returns a spec's waves. Written tasks cost nothing to plan; for a goal, the supervisor is called.
 * @throws Refusal for a bad spec, input or set-up.
 */
export async function plan(spec: string | SpecObject, options: RunOptions = {}): Promise<Plan> {
  checkSpecArguments("plan", spec, options);
  const program = await loadChecked(spec, options);
  if (!needsPlanning(program)) return writtenPlan(program, options);
  return planIn(await (await import("./start-run.ts")).startRun(program, { ...options, planOnly: true }));
}
