// A run as a plain log, for a pipe or CI, where there is no live view.
import type { StoredEvent } from "../journal/events.ts";
import type { EventOf, RunState, TaskState } from "../journal/state.ts";
import { counted, duration, grouped, listed, spending } from "./format.ts";
import { milestones, scopeName } from "./milestone-lines.ts";
import { line, mark, type Paint } from "./terminal.ts";
import { workTime } from "./timing.ts";
import { itemCounts } from "./work.ts";

/** The commonest lines are functions, so that they are formatted in batches rather than between two model calls. */
export type LazyText = string | (() => string);

/** Returns what to print for an event, if anything. */
export type LazyEventFormatter = (event: StoredEvent, state: RunState) => LazyText | undefined;

/** The milestones, and each wave and task as well. No event costs a scan of the tasks. */
export function fullLog(paint: Paint): LazyEventFormatter {
  const milestone = milestones(paint);
  const itemProgress = createItemProgress();
  return (event, state) => {
    switch (event.type) {
      case "wave_started":
        return waveLine(event, state, paint);
      case "items_listed":
        return itemsLine(event, state);
      case "attempt_ended":
        return event.item === undefined ? undefined : itemProgress(state.tasks.get(event.task));
      case "task_ended":
        if (event.status === "skipped") return `${taskHead(event, paint)} skipped: ${line(event.reason ?? "")}`;
        return event.status === "done" && !event.allowed ? doneLine(event, state, paint) : milestone(event, state);
      default:
        return milestone(event, state);
    }
  };
}

function waveLine({ scope, wave }: EventOf<"wave_started">, state: RunState, paint: Paint): LazyText {
  const waves = state.flows.get(scope)?.waves ?? [];
  return () => {
    const where = scope ? ` in ${scopeName(scope)}` : "";
    const title = `Wave ${wave + 1} of ${waves.length}${where}`;
    return `${paint.bold(title)}: ${line(listed(waves[wave] ?? []))}`;
  };
}

function itemsLine(event: EventOf<"items_listed">, state: RunState): string {
  const task = state.tasks.get(event.task);
  const kept = task ? itemCounts(task).done : 0;
  const keptNote = kept ? `, ${grouped(kept)} with a report from before` : "";
  return `  ${line(event.task)}: ${counted(event.items.length, "item")}${keptNote}`;
}

const taskHead = ({ task, status }: EventOf<"task_ended">, paint: Paint): string =>
  `  ${mark(paint, status)} ${line(task)}`;

function doneLine(event: EventOf<"task_ended">, state: RunState, paint: Paint): LazyText {
  const task = state.tasks.get(event.task);
  if (event.kept || !task) return `${taskHead(event, paint)} ${paint.dim("kept: it was already done")}`;
  return () => {
    const time = `done in ${duration(workTime(task, state))}`;
    const [, tokens] = spending(task.usage);
    return `${taskHead(event, paint)} ${paint.dim(tokens ? `${time}, ${tokens}` : time)}`;
  };
}

/** Returns a function to call as each item ends. Counting is a scan, so it counts only after each tenth of the items. */
function createItemProgress(): (task: TaskState | undefined) => string | undefined {
  const endedSinceCount = new Map<string, number>();
  return (task) => {
    if (!task) return undefined;
    const ended = (endedSinceCount.get(task.id) ?? 0) + 1;
    const isDue = ended >= Math.max(5, task.units.length / 10);
    endedSinceCount.set(task.id, isDue ? 0 : ended);
    if (!isDue) return undefined;

    const { done, failed, all } = itemCounts(task);
    if (done + failed === all) return undefined;
    const failures = failed ? `, ${grouped(failed)} failed` : "";
    return `  ${line(task.id)}: ${grouped(done + failed)} of ${counted(all, "item")}${failures}`;
  };
}
