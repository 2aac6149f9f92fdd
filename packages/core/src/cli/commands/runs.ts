import { Refusal } from "../../diagnostics/diagnostic.ts";
import { readRun } from "../../journal/read.ts";
import { listStored, type Stored } from "../../journal/store.ts";
import { type RunRow, runsTable } from "../../views/runs-table.ts";
import { colorful, print, printJson, say, widthOf } from "../output.ts";

export default async function runs({ workspace, json }: { workspace: string; json?: boolean }): Promise<number> {
  const rows = listStored(workspace, "runs").map(rowOf).reverse();
  if (json) printJson(rows);
  else if (rows.length)
    print(runsTable(rows, { color: colorful && process.stdout.isTTY, width: widthOf(process.stdout) }));
  else say("There is no run here yet. Start one with `wavework run SPEC`.");
  return 0;
}

function rowOf({ id, folder }: Stored): RunRow {
  try {
    const { name, status, sessions, tasks, usage } = readRun(folder);
    return { run: id, name, status, startedAt: sessions[0]?.startedAt ?? 0, tasks: tasks.size, usage };
  } catch (error) {
    if (!(error instanceof Refusal) && !(error instanceof Error && "syscall" in error)) throw error;
    return { run: id, name: "(its journal cannot be read)", status: "failed", startedAt: 0 };
  }
}
