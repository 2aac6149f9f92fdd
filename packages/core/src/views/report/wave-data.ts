import type { RunState } from "../../journal/state.ts";
import { gapsIn, lengthOf, mergeSpans } from "../spans.ts";
import { workingSpans } from "../timing.ts";
import { runningTime } from "./clock.ts";
import type { ReportData, TaskData, WaveData } from "./shape.ts";

type Tasks = Map<string, TaskData>;

const spansOfWave = (ids: string[], byId: Tasks) => mergeSpans(ids.flatMap((id) => byId.get(id)?.busy ?? []));

/** Each spec's waves, and after the top-level ones the tasks that the review added. */
export function flowsOf(state: RunState, byId: Tasks): ReportData["flows"] {
  const wave = (title: string, ids: string[]): WaveData => {
    const spans = spansOfWave(ids, byId);
    return {
      title,
      ids: ids.filter((id) => byId.has(id)),
      ms: spans.length ? lengthOf(spans) : undefined,
      distillate: state.barriers.get(ids.join(" "))?.distillate,
    };
  };
  const placed = new Set([...state.flows.values()].flatMap(({ waves }) => waves.flat()));
  const added = [...state.tasks.keys()].filter((id) => !placed.has(id));
  return [...new Set(["", ...state.flows.keys()])].map((scope) => ({
    scope,
    waves: [
      ...(state.flows.get(scope)?.waves ?? []).map((ids, index) => wave(`Wave ${index + 1}`, ids)),
      ...(scope === "" && added.length > 0 ? [wave("Review", added)] : []),
    ],
  }));
}

/** Sets each task's `waits`: from the end of its work to the end of its wave's, or to a resume if one comes first. */
export function markWaits(state: RunState, byId: Tasks, resumes: number[]): void {
  const flows = [...state.flows.values()].filter(({ schedule }) => schedule === "waves");
  // No task waits after the last wave.
  for (const ids of flows.flatMap(({ waves }) => waves.slice(0, -1))) {
    const waveEnd = spansOfWave(ids, byId).at(-1)?.[1] ?? 0;
    for (const id of ids) {
      const [task, data] = [state.tasks.get(id), byId.get(id)];
      const lastWork = task && mergeSpans(workingSpans(task, state)).at(-1);
      if (!lastWork || !data) continue;
      const ended = runningTime(state, lastWork[1]);
      const waits = gapsIn([ended, Math.min(waveEnd, resumes.find((at) => at >= ended) ?? Infinity)], data.busy);
      if (waits.length > 0) data.waits = waits;
    }
  }
}
