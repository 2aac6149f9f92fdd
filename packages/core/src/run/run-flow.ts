import type { Json } from "@wavework/sdk";
import { Failure, Halted } from "../control/control.ts";
import { messageOf } from "../diagnostics/diagnostic.ts";
import type { Program } from "../graph/program.ts";
import { render } from "../graph/render.ts";
import type { Template } from "../graph/task.ts";
import { toWaves } from "../graph/waves.ts";
import { runEagerly } from "../schedule/eager.ts";
import { setTimetable } from "../schedule/timetable.ts";
import { runWaves } from "../schedule/waves.ts";
import { type Flow, scopeOf, unreplacedFailures } from "../task/flow.ts";
import type { Run } from "../task/run.ts";
import { gist } from "../text/quote.ts";
import type { FlowResult, Inspected, Inspection } from "../verify/inspection.ts";
import { withRunSources } from "./final-sources.ts";
import { flowResult } from "./result.ts";

type Nesting = Pick<Flow, "caller" | "prefix" | "after" | "parentIsAfterWriter" | "isInReview">;

const TOP_LEVEL: Nesting = { caller: undefined, prefix: "", after: "" };

export function openFlow(run: Run, program: Program, inputs: Record<string, Json>, nesting = TOP_LEVEL): Flow {
  const flow: Flow = {
    run,
    program,
    ...nesting,
    inputs,
    graph: program.graph,
    waves: [],
    settled: new Map(),
    replacements: new Map(),
  };
  const { supervisor } = program;
  if (supervisor) {
    const text = (template: Template) => render(template, scopeOf(flow));
    try {
      flow.briefing = {
        goal: text(supervisor.goal),
        instructions: text(supervisor.instructions),
        followUps: [],
        distillates: [],
      };
    } catch (error) {
      throw new Failure(messageOf(error));
    }
  }
  return flow;
}

/** Takes a spec from its first task to its result. Throws `Halted` if it is cut short. */
export async function runFlow(flow: Flow, inspect: Inspection): Promise<FlowResult> {
  return withRunSources(flow, await reachResult(flow, inspect));
}

async function reachResult(flow: Flow, inspect: Inspection): Promise<FlowResult> {
  const failure = await runTasks(flow, () => runGraph(flow));
  const inspected: Inspected = failure ? { failure } : await inspect(flow, flowResult(flow));
  const result = flowResult(flow, inspected.failure);
  if (inspected.revised !== undefined && !result.failure) return { output: inspected.revised };

  const anyDone = () => [...flow.settled.values()].some(({ status }) => status === "done");
  if (!flow.briefing || flow.program.output || flow.run.failFast.reason || !anyDone()) return result;
  try {
    const { synthesize } = await import("../supervisor/synthesis.ts");
    const output = await synthesize(flow, { review: inspected.review, failure: result.failure });
    return { failure: result.failure ?? (await inspected.checkSynthesis?.(output)), output };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { failure: result.failure ?? `the final answer could not be written: ${error.message}` };
  }
}

/** Returns why a supervisor's goal is not met, if it isn't. */
async function runGraph(flow: Flow): Promise<string | undefined> {
  const { program } = flow;
  if (program.supervisor) {
    const { adoptPlan, supervise } = await import("../supervisor/supervise.ts");
    await adoptPlan(flow);
    return supervise(flow);
  }
  setTimetable(flow, program.graph, toWaves(program.graph, program.limits.wave_size));
  return void (await (program.schedule === "eager" ? runEagerly(flow) : runWaves(flow)));
}

/** Has `schedule` take each task to its status. Returns why the flow has failed, if it has. */
export async function runTasks(flow: Flow, schedule: () => Promise<string | undefined>): Promise<string | undefined> {
  const { run } = flow;
  let unmet: string | undefined;
  try {
    unmet = await schedule();
    const open = [...flow.graph.tasks.keys()].find((id) => (flow.settled.get(id)?.status ?? "pending") === "pending");
    if (open !== undefined) {
      if (run.person.awaited) throw new Halted("stopped", run.person.awaited);
      throw new Halted("failed", run.failFast.reason ?? `${open} never became ready`);
    }
  } catch (error) {
    if (error instanceof Failure) return error.message;
    const failedFast =
      error instanceof Halted && run.failFast.reason && !run.control.halted && unreplacedFailures(flow).length;
    if (!failedFast) throw error;
  }

  const [first, ...others] = unreplacedFailures(flow);
  if (first === undefined) return unmet;
  const failed = `${first}${others.length ? ` and ${others.length} more` : ""} failed: ${gist(flow.settled.get(first)?.reason?.split("\n", 1)[0] ?? "", 500)}`;
  return unmet ? `${failed}; ${unmet}` : failed;
}
