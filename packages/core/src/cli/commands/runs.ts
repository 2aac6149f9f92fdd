import { isSystemError, Refusal } from "../../diagnostics/diagnostic.ts";
import { labelOf } from "../../journal/attempts.ts";
import { readRun } from "../../journal/read.ts";
import { listStored, type Stored } from "../../journal/store.ts";
import { type RunRow, runsTable } from "../../views/runs-table.ts";
import { sortKeyOf } from "../batch-id.ts";
import { colorfulStdout, print, printJson, say, widthOf } from "../output.ts";

export default async function runs({ workspace, json }: { workspace: string; json?: boolean }): Promise<number> {
  const batches = listStored(workspace, "batches");
  const batchRow = batches.length ? (await import("../show-batch.ts")).batchRow : undefined;
  const rows = [
    ...listStored(workspace, "runs").map((stored) => rowOf(stored, runRow)),
    ...(batchRow ? batches.map((stored) => rowOf(stored, batchRow)) : []),
  ].sort((a, b) => (sortKeyOf(a.run) < sortKeyOf(b.run) ? 1 : -1));
  if (json) printJson(rows);
  else if (rows.length) print(runsTable(rows, { color: colorfulStdout, width: widthOf(process.stdout) }));
  else say("There is no run here yet. Start one with `wavework run SPEC`.");
  return 0;
}

function runRow(folder: string): Omit<RunRow, "run"> {
  const { name, status, sessions, tasks, usage } = readRun(folder);
  const allowed = [...tasks.values()]
    .filter((task) => task.allowed)
    .flatMap(({ id, failedItems }) => failedItems?.map((item) => labelOf({ task: id, item })) ?? id);
  const allowedFailures = allowed.length ? allowed : undefined;
  return { name, status, allowedFailures, startedAt: sessions[0]?.startedAt ?? 0, tasks: tasks.size, usage };
}

function rowOf({ id, folder }: Stored, read: typeof runRow): RunRow {
  try {
    return { run: id, ...read(folder) };
  } catch (error) {
    if (!(error instanceof Refusal) && !isSystemError(error)) throw error;
    return { run: id, name: "(its journal cannot be read)", status: "unreadable", startedAt: 0 };
  }
}
