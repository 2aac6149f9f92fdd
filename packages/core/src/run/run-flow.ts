import type { Json } from "@wavework/sdk";
import { Failure, Halted } from "../control/control.ts";
import { messageOf } from "../diagnostics/diagnostic.ts";
import type { Program } from "../graph/program.ts";
import { references, render } from "../graph/render.ts";
import type { Template } from "../graph/task.ts";
import { toWaves } from "../graph/waves.ts";
import { runEagerly } from "../schedule/eager.ts";
import { setTimetable } from "../schedule/timetable.ts";
import { runWaves } from "../schedule/waves.ts";
import { type Flow, finalTasks, type Run, scopeOf, settledFor, unreplacedFailures } from "../task/flow.ts";
import { gist } from "../text/quote.ts";
import type { FlowResult, Inspection } from "../verify/inspection.ts";

export function openFlow(run: Run, program: Program, inputs: Record<string, Json>, scope = "", after = ""): Flow {
  const flow: Flow = {
    run,
    program,
    scope,
    inputs,
    after,
    graph: program.graph,
    waves: [],
    settled: new Map(),
    standIns: new Map(),
  };
  const { supervisor } = program;
  if (supervisor) {
    const text = (template: Template) => render(template, scopeOf(flow));
    try {
      flow.briefing = { goal: text(supervisor.goal), instructions: text(supervisor.instructions), distillates: [] };
    } catch (error) {
      throw new Failure(messageOf(error));
    }
  }
  return flow;
}

/** Takes a spec from its first task to its result. Throws `Halted` if it is cut short. */
export async function runFlow(flow: Flow, inspect?: Inspection): Promise<FlowResult> {
  const failure = await runTasks(flow);
  const inspected: Awaited<ReturnType<Inspection>> | undefined = failure
    ? { failure }
    : await inspect?.(flow, resultOf(flow));
  const ending = resultOf(flow, inspected?.failure);
  if (inspected?.revised !== undefined && !ending.failure) return { output: inspected.revised };

  const anyDone = () => [...flow.settled.values()].some(({ status }) => status === "done");
  if (!flow.briefing || flow.program.output || flow.run.draining || !anyDone()) return ending;
  try {
    const { synthesize } = await import("../supervisor/synthesis.ts");
    const output = await synthesize(flow, { review: inspected?.review, failure: ending.failure });
    return { failure: ending.failure ?? (await inspected?.checkSynthesis?.(output)), output };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { failure: ending.failure ?? `the final answer could not be written: ${error.message}` };
  }
}

/** Gives why the flow has failed, if it has. */
async function runTasks(flow: Flow): Promise<string | undefined> {
  const { run, program } = flow;
  let unmet: string | undefined;
  try {
    if (program.supervisor) {
      const { adoptPlan, supervise } = await import("../supervisor/supervise.ts");
      await adoptPlan(flow);
      unmet = await supervise(flow);
    } else {
      setTimetable(flow, program.graph, toWaves(program.graph, program.limits.wave_size));
      await (program.schedule === "eager" ? runEagerly(flow) : runWaves(flow));
    }
    const open = [...flow.graph.tasks.keys()].find((id) => (flow.settled.get(id)?.status ?? "pending") === "pending");
    if (open !== undefined) {
      throw new Halted(run.waiting ? "stopped" : "failed", run.waiting ?? run.draining ?? `${open} never became ready`);
    }
  } catch (error) {
    if (error instanceof Failure) return error.message;
    const failedFast =
      error instanceof Halted && run.draining && !run.control.halted && unreplacedFailures(flow).length;
    if (!failedFast) throw error;
  }

  const [first, ...others] = unreplacedFailures(flow);
  if (first === undefined) return unmet;
  const failed = `${first}${others.length ? ` and ${others.length} more` : ""} failed: ${gist(flow.settled.get(first)?.reason?.split("\n", 1)[0] ?? "", 500)}`;
  return unmet ? `${failed}; ${unmet}` : failed;
}

/** The spec's `output`; else that of the one task that nothing depends on; else theirs, each under its id. */
function resultOf(flow: Flow, failure?: string): FlowResult {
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
  const outputs = finalTasks(flow).map((id): [string, Json] => [id, settledFor(flow, id)?.output ?? null]);
  return outputs.length === 1 ? { output: outputs[0]?.[1] } : { output: Object.fromEntries(outputs), byTask: true };
}
