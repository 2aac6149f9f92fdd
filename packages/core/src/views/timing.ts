// Where a run's time went: each task's work, the critical path, and what the barriers cost.
import TinyQueue from "tinyqueue";
import type { Attempt, RunState, TaskState } from "../journal/state.ts";
import { attemptsOf, latestAttempt } from "./work.ts";

export type Span = [start: number, end: number];

/** When an attempt was at work: one that a resume carried on has a span in each session. */
export function spansOf(attempt: Attempt, { sessions }: RunState, underWay = false): Span[] {
  const { startedAt, endedAt, approval, asks, commands } = attempt;
  // All that it did was wait for a person.
  if (approval && asks.size === 0 && !commands?.length) return [[startedAt, startedAt]];
  const own = sessions.findLast((session) => session.startedAt <= startedAt);
  const until = endedAt ?? (underWay ? Infinity : (own?.endedAt ?? startedAt));
  return sessions
    .map((session): Span => [Math.max(startedAt, session.startedAt), Math.min(until, session.endedAt)])
    .filter(([start, end]) => start <= end);
}

/** When any of a task's attempts was at work, in order and without overlaps. */
export function busySpans(task: Pick<TaskState, "units" | "status">, state: RunState): Span[] {
  const spans = task.units.flatMap((unit) =>
    attemptsOf(unit).flatMap((each) => spansOf(each, state, task.status === "running" && each === latestAttempt(unit))),
  );
  const merged: Span[] = [];
  for (const span of spans.sort((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && span[0] <= last[1]) last[1] = Math.max(last[1], span[1]);
    else merged.push(span);
  }
  return merged;
}

export const lengthOf = (spans: Span[]): number => spans.reduce((sum, [start, end]) => sum + end - start, 0);

/** How long a task worked, without its waits at barriers. */
export const workTime = (task: Pick<TaskState, "units" | "status">, state: RunState): number =>
  lengthOf(busySpans(task, state));

/** The top-level spec's tasks, by wave. A nested spec counts as the one task that runs it. */
const wavesOf = (state: RunState): TaskState[][] =>
  (state.flows.get("")?.waves ?? []).map((wave) => wave.flatMap((id) => state.tasks.get(id) ?? []));

/** The chain of dependencies with the most work in it: no schedule could end sooner. */
export function criticalPath(state: RunState): { ids: string[]; ms: number } {
  type Link = { id: string; ms: number; before?: Link };
  const longer = (a: Link | undefined, b: Link | undefined) => (b && (!a || b.ms > a.ms) ? b : a);
  const links = new Map<string, Link>();
  for (const task of wavesOf(state).flat()) {
    const before = task.needs.map((need) => links.get(need)).reduce(longer, undefined);
    links.set(task.id, { id: task.id, ms: (before?.ms ?? 0) + workTime(task, state), before });
  }
  const last = [...links.values()].reduce<Link | undefined>(longer, undefined);
  const ids: string[] = [];
  for (let link = last; link; link = link.before) ids.push(link.id);
  return { ids: ids.reverse(), ms: last?.ms ?? 0 };
}

/** A task as the simulation sees it: how long each of its units held a slot. */
export interface Job {
  id: string;
  needs: string[];
  units: number[];
}

/** How long the jobs take on so many slots, longest remaining path first. Each comes after those it needs. */
export function makespan(jobs: Job[], slots: number): number {
  type Node = { units: number[]; left: number; blockers: number; rank: number; next: Node[] };
  const nodes = new Map<string, Node>();
  for (const { id, needs, units } of jobs) {
    const node: Node = { units: units.length ? units : [0], left: units.length || 1, blockers: 0, rank: 0, next: [] };
    for (const need of needs) if (nodes.get(need)?.next.push(node)) node.blockers++;
    nodes.set(id, node);
  }
  const most = (numbers: number[]) => numbers.reduce((a, b) => Math.max(a, b), 0);
  for (const node of [...nodes.values()].reverse())
    node.rank = most(node.units) + most(node.next.map(({ rank }) => rank));

  const ready = new TinyQueue<{ node: Node; started: number }>([], (a, b) => b.node.rank - a.node.rank);
  const running = new TinyQueue<{ node: Node; end: number }>([], (a, b) => a.end - b.end);
  for (const node of nodes.values()) if (node.blockers === 0) ready.push({ node, started: 0 });
  let now = 0;
  for (;;) {
    for (let first = ready.peek(); first && running.length < slots; first = ready.peek()) {
      running.push({ node: first.node, end: now + (first.node.units[first.started] ?? 0) });
      if (++first.started === first.node.units.length) ready.pop();
    }
    const ended = running.pop();
    if (!ended) return now;
    now = ended.end;
    if (--ended.node.left > 0) continue;
    for (const node of ended.node.next) if (--node.blockers === 0) ready.push({ node, started: 0 });
  }
}

function mostAtOnce(spans: Span[]): number {
  const ends = new TinyQueue<number>();
  let most = 1;
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    while ((ends.peek() ?? Infinity) <= start) ends.pop();
    ends.push(end);
    most = Math.max(most, ends.length);
  }
  return most;
}

/**
 * How much sooner the latest session's work would have ended with no barriers. Both schedules are replayed on the
 * measured durations, with no more slots than the run was seen to use, so a limit on concurrency is never exceeded.
 */
export function barrierLoss(state: RunState): number {
  if (state.flows.get("")?.schedule !== "waves") return 0;
  const since = state.sessions.at(-1)?.startedAt ?? 0;
  const all: Span[] = [];
  const waves = wavesOf(state).map((wave) =>
    wave.map(({ id, needs, units }) => ({
      id,
      needs,
      units: units.map((unit) => {
        const spans = attemptsOf(unit).flatMap((each) => spansOf(each, state).filter(([start]) => start >= since));
        all.push(...spans);
        return lengthOf(spans);
      }),
    })),
  );
  const slots = mostAtOnce(all);
  const withBarriers = waves.reduce((sum, wave) => sum + makespan(wave, slots), 0);
  return Math.max(0, withBarriers - makespan(waves.flat(), slots));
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
