import type { ReportData, TaskData } from "../shape.ts";

/** What every tab is given. */
export interface View {
  data: ReportData;
  byId: Map<string, TaskData>;
  /** The tasks that the search leaves. */
  found: TaskData[];
  selected?: string;
  select(id: string | undefined): void;
}

/** The spec that a task belongs to: `PARENT/` inside a nested one. */
export const scopeOf = (id: string): string => id.slice(0, id.lastIndexOf("/") + 1);

/** The task that runs a nested spec. */
export const ownerOf = (scope: string): string => scope.replace(/(\[\d+\])?\/$/, "");
