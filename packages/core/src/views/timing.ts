// Where a run's time went: each task's work, the critical path, and what the barriers cost.
import type { Attempt, RunState, Span, TaskState, UnitState } from "../journal/state.ts";
import { makespan, mostAtOnce } from "./makespan.ts";
import { lengthOf, mergeSpans } from "./spans.ts";
import { latestAttempt, unitAttempts } from "./work.ts";

type Worked = Pick<TaskState, "units" | "status">;

/** When an attempt's subagent was at work. An attempt that a resume continued has a span in each session. */
function subagentSpans(attempt: Attempt, { sessions }: RunState, underWay = false): Span[] {
  const { startedAt, endedAt, exchanges, turns, commands } = attempt;
  const onlyWaitedForPerson = exchanges && turns.length === 0 && !commands?.length;
  if (onlyWaitedForPerson) return [[startedAt, startedAt]];
  // An attempt that was cut off, and is not under way now, stopped with the session that started it.
  const cutOffAt = sessions.findLast((session) => session.startedAt <= startedAt)?.endedAt ?? startedAt;
  const until = endedAt ?? (underWay ? Infinity : cutOffAt);
  return sessions
    .map((session): Span => [Math.max(startedAt, session.startedAt), Math.min(until, session.endedAt)])
    .filter(([start, end]) => start <= end);
}

/** When an attempt's report was being checked or judged. */
export const verifyingSpans = ({ checkSpans = [], judgeSpans = [] }: Attempt): Span[] => [...checkSpans, ...judgeSpans];

/** How long an attempt took, with its checks and the judge. */
export const attemptTime = (attempt: Attempt, state: RunState): number =>
  lengthOf(mergeSpans([...subagentSpans(attempt, state), ...verifyingSpans(attempt)]));

/** When a task's subagents were at work. */
export const workingSpans = ({ units, status }: Worked, state: RunState): Span[] =>
  units.flatMap((unit) => {
    const underWay = status === "running" ? latestAttempt(unit) : undefined;
    return unitAttempts(unit).flatMap((attempt) => subagentSpans(attempt, state, attempt === underWay));
  });

/** When a task was at work or being verified, in order and without overlaps. */
export const busySpans = (task: Worked, state: RunState): Span[] =>
  mergeSpans([...workingSpans(task, state), ...task.units.flatMap(unitAttempts).flatMap(verifyingSpans)]);

/** How long a task took, with its checks and the judge, and without its waits at barriers. */
export const workTime = (task: Worked, state: RunState): number => lengthOf(busySpans(task, state));

/** The top-level spec's tasks, by wave. A nested spec counts as the one task that runs it. */
const wavesOf = (state: RunState): TaskState[][] =>
  (state.flows.get("")?.waves ?? []).map((wave) => wave.flatMap((id) => state.tasks.get(id) ?? []));

/** A chain of dependencies that ends in `task`, and how much work it holds. */
interface Chain {
  task: TaskState;
  ms: number;
  before?: Chain;
}

/** Of chains that are equally long, the first. */
function longest(chains: Chain[]): Chain | undefined {
  let best: Chain | undefined;
  for (const chain of chains) if (!best || chain.ms > best.ms) best = chain;
  return best;
}

/** The chain of dependencies with the most work in it, then the final checks and the review: no schedule could end sooner. */
export function criticalPath(state: RunState): { ids: string[]; ms: number } {
  const chains = new Map<string, Chain>();
  for (const task of wavesOf(state).flat()) {
    const before = longest(task.needs.flatMap((need) => chains.get(need) ?? []));
    chains.set(task.id, { task, ms: (before?.ms ?? 0) + workTime(task, state), before });
  }
  const chain: TaskState[] = [];
  for (let link = longest([...chains.values()]); link; link = link.before) chain.push(link.task);
  const tasks = [...chain.reverse(), ...[...state.tasks.values()].filter(({ by }) => by === "review")];
  // A review may take place within a task that waits for it, and must not count twice.
  const spans = mergeSpans([...tasks.flatMap((task) => busySpans(task, state)), ...state.checkSpans]);
  return { ids: tasks.map(({ id }) => id), ms: lengthOf(spans) };
}

/**
 * How much sooner the latest session's work would have ended with no barriers. Both schedules are replayed on the
 * measured durations, with no more slots than the run was seen to use, so a limit on concurrency is never exceeded.
 * The judge is left out, since one call of it serves many tasks and takes no slot for each.
 */
export function barrierLoss(state: RunState): number {
  if (state.flows.get("")?.schedule !== "waves") return 0;
  const sessionStart = state.sessions.at(-1)?.startedAt ?? 0;
  const inSession = (spansOf: (attempt: Attempt) => Span[]) => (unit: UnitState) =>
    unitAttempts(unit)
      .flatMap(spansOf)
      .filter(([start]) => start >= sessionStart);
  const working = inSession((attempt) => subagentSpans(attempt, state));
  const checking = inSession(({ checkSpans = [] }) => checkSpans);
  const both = (unit: UnitState) => [...working(unit), ...checking(unit)];

  const waves = wavesOf(state);
  const slots = mostAtOnce(waves.flat().flatMap(({ units }) => units.flatMap(both)));
  const replay = (tasks: TaskState[], spansOf: (unit: UnitState) => Span[]) =>
    makespan(
      tasks.map(({ id, needs, units }) => ({ id, needs, units: units.map((unit) => lengthOf(spansOf(unit))) })),
      slots,
    );
  // Checks wait for the whole wave's reports, except in a run with a writer.
  const stages = state.trees ? [both] : [working, checking];
  const withBarriers = waves.flatMap((wave) => stages.map((stage) => replay(wave, stage))).reduce((a, b) => a + b, 0);
  return Math.max(0, withBarriers - replay(waves.flat(), both));
}

/** What `--schedule eager` would have saved, if the run could use it and the saving is worth a line. */
export function eagerSaving(state: RunState): number | undefined {
  const session = state.sessions.at(-1);
  const waves = state.flows.get("")?.waves.length ?? 0;
  if (!session || state.goal !== undefined || waves < 2) return undefined;
  if (state.status !== "done" && state.status !== "failed") return undefined;
  const took = session.endedAt - session.startedAt;
  // Waves this short were waiting for the processor, which no schedule speeds up.
  if (took / waves < 100) return undefined;
  const loss = barrierLoss(state);
  return loss >= 500 && loss >= took * 0.15 ? loss : undefined;
}
