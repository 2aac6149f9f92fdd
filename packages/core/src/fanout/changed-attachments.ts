// The finished rows of a batch whose attachments have changed since.

import type { WorkspaceOptions } from "../files/workspace-options.ts";
import { type Program, writtenTasks } from "../graph/program.ts";
import { needsOf, programsIn, runsCommands } from "../host/needs.ts";
import { jsonIn, linesOf } from "../journal/lines.ts";
import { hashOf } from "../material/store.ts";
import { readerFor } from "../task/reader.ts";
import { openWorkspace } from "../workspace/open-workspace.ts";
import { type EventsLine, filesOf } from "./format.ts";
import type { BatchLog } from "./log.ts";
import { DONE } from "./state.ts";

/**
 * Takes back the results of those of the first `rows` rows, so that the session runs them again. Returns a notice, if any changed.
 * A spec's commands may have made the change themselves, as to a scratch file that all rows share. So its rows are only named.
 */
export async function reopenChangedRows(
  log: BatchLog,
  program: Program,
  workspace: WorkspaceOptions,
  rows: number,
): Promise<string[]> {
  const changed = await changedRows(log, [program], workspace, rows);
  const what = describeChange(changed);
  if (!what) return [];
  if (programsIn(program).some((each) => runsCommands(needsOf(each))))
    return [`${what}. They are kept, since a command of the spec may have changed it. To redo them, start a new batch`];
  log.reopen(new Map([...changed].map(([row, path]) => [row, `its attachment ${path} changed`])));
  return [`${what}, so they run again`];
}

/** An evaluation never scores a row twice, so it only returns the notice. */
export async function noticeOfOldScores(
  log: BatchLog,
  variants: Program[],
  workspace: WorkspaceOptions,
): Promise<string[]> {
  const what = describeChange(await changedRows(log, variants, workspace, Infinity));
  return what ? [`${what}. Their scores are for the old file. To score the new one, start another evaluation`] : [];
}

function describeChange(changed: Map<number, string>): string | undefined {
  const [first] = changed;
  if (!first) return undefined;
  const [row, path] = first;
  return `an attachment has changed for ${changed.size} of the finished rows, such as ${path} in row ${row + 1}`;
}

/** By row, a file that has changed. One that the batch saved doesn't count, nor one that has been moved away. */
async function changedRows(
  log: BatchLog,
  specs: Program[],
  workspace: WorkspaceOptions,
  rows: number,
): Promise<Map<number, string>> {
  const tasks = specs.flatMap(programsIn).flatMap(writtenTasks);
  if (!tasks.some(({ steps }) => steps.some(({ attach }) => attach))) return new Map();
  const reader = readerFor(openWorkspace(workspace), "attach");
  const hashes = new Map<string, string | undefined>();
  async function hasChanged(path: string, before: string): Promise<boolean> {
    if (log.saved.has(path)) return false;
    if (!hashes.has(path)) hashes.set(path, await reader.readBytes(path).then(hashOf, () => undefined));
    return (hashes.get(path) ?? before) !== before;
  }

  // A step's later attempt takes the place of its earlier one.
  const byStep = new Map<string, [row: number, path: string]>();
  for (const { value } of linesOf(filesOf(log.folder).events, (bytes) => jsonIn<EventsLine>(bytes))) {
    const { row, events } = value;
    if (row >= rows || log.state.marks[row] !== DONE) continue;
    for (const event of events) {
      if (event.type !== "attempt_attached") continue;
      const step = JSON.stringify([row, event.task, event.item, event.step]);
      byStep.delete(step);
      for (const { name, hash } of event.files) if (await hasChanged(name, hash)) byStep.set(step, [row, name]);
    }
  }
  return new Map([...byStep.values()].sort(([a], [b]) => a - b));
}
