import type { ReportData, TaskData } from "../shape.ts";

/** What every tab is given. */
export interface View {
  data: ReportData;
  byId: Map<string, TaskData>;
  /** The tasks that the search leaves. */
  found: TaskData[];
  /** The selected task's id. */
  selected?: string;
  /** Takes a task's id, or `ID[2]` for one of its items. With `replace`, Back passes over the place that was left. */
  select(label: string | undefined, options?: { replace: boolean }): void;
}

/** The task that a label names, and its item if it names one. */
export function findLabel(byId: View["byId"], label: string): { task: TaskData; item?: number } | undefined {
  const [, id = label, index] = /^(.+)\[(\d+)\]$/.exec(label) ?? [];
  const task = byId.get(id);
  return task && { task, item: task.listed && task.units[Number(index)] ? Number(index) : undefined };
}

/** The spec that a task belongs to: `PARENT/` inside a nested one. */
export const scopeOf = (id: string): string => id.slice(0, id.lastIndexOf("/") + 1);

/** The task that runs a nested spec. */
export const ownerOf = (scope: string): string => scope.replace(/(\[\d+\])?\/$/, "");
