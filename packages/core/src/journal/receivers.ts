// Which step of a task is told, when its work is sent back.

import type { StepRef } from "@wavework/sdk";
import { isPartOf, itemIn } from "./attempts.ts";
import type { Attempt, RunState, StepState, TaskState } from "./state.ts";

/** For each of a task's units that counts, by its item: the steps that are to work again. */
export function receiversIn(state: RunState, id: string): Map<number, StepRef[]> {
  const task = state.tasks.get(id) as TaskState;
  const nested = nestedByItem(state, task);
  const failed = new Set(task.failedItems);
  const counts = (item: number) => (task.keptItem ?? item) === item && !failed.has(item);
  const items = [...task.units.keys()].filter(counts);
  return new Map(items.map((item) => [item, receiversOfUnit(state, task, item, nested.get(item))]));
}

/** A writer can change the most, then a model or a person, and a command can only run again. Among equals, the last is told. */
function rankOf(attempt?: Attempt): number {
  if (attempt?.writer) return 3;
  if (attempt?.nestedVersion || attempt?.turns.length) return 2;
  return attempt?.exchanges?.some(({ wants }) => wants === "answer") ? 1 : 0;
}

function lastBest<T>(candidates: T[], rank: (candidate: T) => number): T | undefined {
  const ranks = candidates.map(rank);
  return candidates[ranks.lastIndexOf(ranks.reduce((a, b) => Math.max(a, b), 0))];
}

const latestOf = ({ attempts }: StepState) => attempts.at(-1);

function receiversOfUnit(state: RunState, task: TaskState, item: number, nested: TaskState[] = []): StepRef[] {
  const steps = task.units[item]?.steps ?? [];
  const step = lastBest(steps, (each) => rankOf(latestOf(each)));
  if (!step) return [];
  // A spec has no conversation, so one of its own tasks is told, and its other tasks follow from that.
  const rankOfTask = ({ units }: TaskState) =>
    (units[0]?.steps ?? [])
      .map(latestOf)
      .reduce((best, each) => Math.max(best, each?.nestedVersion ? 0 : rankOf(each)), 0);
  const inner = latestOf(step)?.nestedVersion && !latestOf(step)?.writer ? lastBest(nested, rankOfTask) : undefined;
  if (inner) return [...receiversIn(state, inner.id).values()].flat();
  return [{ task: task.id, item: task.listed ? item : undefined, step: steps.indexOf(step) || undefined }];
}

/** The finished tasks of the specs that a task ran, less reviewers and those under `then`. */
function nestedByItem({ tasks, flows }: RunState, { id, units }: TaskState): Map<number, TaskState[]> {
  const byItem = new Map<number, TaskState[]>();
  const ranSpec = flows.size > 1 && units.some(({ steps }) => steps.some((step) => latestOf(step)?.nestedVersion));
  for (const task of ranSpec ? tasks.values() : []) {
    if (task.id === id || !isPartOf(id, task.id) || task.status !== "done" || task.reviews || task.afterwards) continue;
    const item = itemIn(task.id, id) ?? 0;
    byItem.set(item, [...(byItem.get(item) ?? []), task]);
  }
  return byItem;
}

export const nextRoundOf = (state: RunState, id: string): number => (state.tasks.get(id)?.round ?? 1) + 1;
