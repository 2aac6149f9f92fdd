// Reads all that a run's report shows from the run's folder.
import { realpathSync } from "node:fs";
import { readRun } from "../journal/read.ts";
import type { RunState } from "../journal/state.ts";
import { picturesOf } from "../material/pictures.ts";
import { createRedactor } from "../secrets/redactor.ts";
import type { ReportOptions } from "../views/report/index.ts";
import { readRedactedPatch, readTaskDiffs } from "../workspace/stored-patch.ts";

export function readForReport({ folder, workspace }: { folder: string; workspace: string }): [RunState, ReportOptions] {
  const roleCalls: ReportOptions["roleCalls"] = [];
  const itemValues: ReportOptions["itemValues"] = new Map();
  const state = readRun(folder, {
    onEvent(event) {
      if (event.type === "call_ended" && event.role) roleCalls.push({ role: event.role, at: event.at, ms: event.ms });
      if (event.type === "items_listed") itemValues.set(event.task, event.values);
    },
  });
  const { redact } = createRedactor(process.env);
  const diff = redact(readRedactedPatch(folder));
  const taskDiffs = new Map(Object.entries(readTaskDiffs(folder)).map(([pair, patch]) => [pair, redact(patch)]));
  const pictures = picturesOf(realpathSync.native(folder), state);
  return [state, { workspace, roleCalls, itemValues, diff, taskDiffs, pictures }];
}
