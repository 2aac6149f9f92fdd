import { compilePlan } from "../compile/compile-plan.ts";
import { Failure, Halted } from "../control/control.ts";
import { inOneLine } from "../diagnostics/diagnostic.ts";
import type { Task } from "../graph/task.ts";
import { toWaves } from "../graph/waves.ts";
import type { Decision } from "../journal/events.ts";
import { setTimetable, wavesFit } from "../schedule/timetable.ts";
import { runWaves } from "../schedule/waves.ts";
import { endTask } from "../task/end-job.ts";
import type { Flow, Job } from "../task/flow.ts";
import { openBarrier } from "./barrier.ts";
import { makePlan } from "./plan.ts";

const storedFlow = ({ run, prefix }: Flow) => run.journal.state.flows.get(prefix);

/** Sets the first plan: the one that an earlier session left, else the written tasks, else the supervisor's. */
export async function adoptPlan(flow: Flow): Promise<void> {
  const { program, prefix } = flow;
  const stored = storedFlow(flow);
  const kept = stored?.plan ?? [];
  const plan = kept.length || program.graph.tasks.size ? kept : await makePlan(flow, []);
  const { graph, diagnostics } = compilePlan(program, plan);
  if (diagnostics.length)
    throw new Failure(`its plan no longer fits the spec: ${diagnostics.map(inOneLine).join("; ")}`);
  // The same waves find the same barriers, which are then not paid for again.
  const waves = stored?.waves.map((ids) => ids.map((id) => id.slice(prefix.length)));
  setTimetable(flow, graph, waves && wavesFit(waves, graph) ? waves : toWaves(graph, program.limits.wave_size), {
    plan,
  });
}

/** Runs a goal's waves. Gives why the goal is not met, if it isn't. Throws `Halted` if supervision itself was halted. */
export async function supervise(flow: Flow): Promise<string | undefined> {
  const { run, program } = flow;
  let last: Decision | undefined;
  /** Set once the remaining tasks are not to run. */
  let stop: { reason: string; goalMet: boolean } | undefined;
  let failure: string | undefined;
  let halted: Halted | undefined;
  /** The written tasks that a stop has skipped. */
  const spared = new Set<string>();

  async function decide(decision: Decision, wave: number): Promise<number> {
    last = decision;
    const replanned = storedFlow(flow)?.replanned ?? [];
    if (decision.next === "stop")
      stop = { reason: `the supervisor stopped the work: ${decision.reason}`, goalMet: decision.goal_met };
    if (decision.next !== "replan" || replanned.includes(decision.after)) return wave + 1;
    if (replanned.length >= program.limits.replans) {
      throw new Failure(
        `the supervisor asked for another plan, past the limit of ${program.limits.replans} re-plans (limits.replans): ${decision.reason}`,
      );
    }
    stop = undefined;
    for (const id of spared) flow.settled.delete(id);
    spared.clear();
    return replan(flow, decision, wave);
  }

  function barrier(wave: number) {
    const ids = flow.waves[wave] ?? [];
    const { judge, conclude } = openBarrier(flow, ids);
    async function distilAndDecide(jobs: Job[]): Promise<number> {
      if (halted || failure || ids.every((id) => flow.settled.get(id)?.status === "skipped")) return wave + 1;
      try {
        run.failFast.proceed();
        return await decide(await conclude(jobs), wave);
      } catch (error) {
        if (error instanceof Halted) halted = error;
        else if (error instanceof Failure) {
          failure = error.message;
          stop = { reason: "the supervisor could not go on", goalMet: false };
        } else throw error;
        return wave + 1;
      }
    }
    return { judge, distilAndDecide };
  }

  /** A supervisor that thinks the goal met cannot spare the run a task that the user wrote. */
  function holdsBack({ id, planned, condition }: Task): boolean {
    const stopped = stop && (planned || !(stop.goalMet || condition?.decidesStatus)) ? stop : undefined;
    const reason = stopped?.reason ?? (halted && !run.control.halted ? halted.message : undefined);
    const status = stopped ? "skipped" : "pending";
    if (stopped && !planned) spared.add(id);
    if (reason) endTask(flow, id, { status, reason, output: "", version: status }, { steps: 0 });
    return Boolean(reason);
  }

  await runWaves(flow, { barrier, holdsBack });
  if (halted) throw halted;
  if (spared.size && last?.goal_met) failure ??= `${[...spared].join(", ")} never ran: ${stop?.reason}`;
  return failure ?? (last?.goal_met ? undefined : `the goal was not met: ${last?.reason ?? "no task ran"}`);
}

/** The waves so far stay, less the tasks that may now get to run. Gives the first wave of the new plan. */
async function replan(flow: Flow, decision: Decision, wave: number): Promise<number> {
  const { program, settled } = flow;
  const plan = await makePlan(flow, storedFlow(flow)?.plan ?? [], decision);
  for (const [id, { status, failure }] of settled) {
    if (status === "skipped" && (failure || flow.graph.tasks.get(id)?.planned)) settled.delete(id);
  }
  const past = flow.waves
    .slice(0, wave + 1)
    .map((ids) => ids.filter((id) => settled.has(id)))
    .filter(({ length }) => length);
  const { graph } = compilePlan(program, plan);
  setTimetable(flow, graph, [...past, ...toWaves(graph, program.limits.wave_size, new Set(settled.keys()))], {
    plan,
    replanned: decision.after,
  });
  return past.length;
}
