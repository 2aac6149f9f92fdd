import { rmSync, writeFileSync } from "node:fs";
import { refuse } from "../diagnostics/diagnostic.ts";
import type { Program } from "../graph/program.ts";
import { openFileSink } from "../journal/file-sink.ts";
import { createStored, type Stored } from "../journal/store.ts";
import type { Redactor } from "../secrets/redactor.ts";
import { BATCH_FORMAT, filesOf, type Manifest, rowsPerCase, withoutSecrets } from "./format.ts";
import { type RowChecker, rowChecker, rowSource } from "./rows/check.ts";
import { checkMappedColumns } from "./rows/inputs.ts";
import { readRows } from "./rows/read.ts";

const MAX = { rows: 10_000_000, columns: 2000 };

export interface NewBatch
  extends Pick<Manifest, "spec" | "items" | "itemsPath" | "map" | "inputs" | "options" | "evaluation"> {
  root: string;
  program: Program;
  redactor: Redactor;
  sheet?: string;
  /** By default, that for the rows of a plain batch. */
  checker?: RowChecker;
}

/** Checks and copies every row in one pass. If any is bad, nothing is left behind. */
export async function createBatch({
  root,
  program,
  redactor,
  sheet,
  checker: given,
  ...described
}: NewBatch): Promise<Stored> {
  const { items, inputs, map, evaluation } = described;
  const checker = given ?? rowChecker(items, program, inputs, map);
  const mostRows = Math.floor(MAX.rows / rowsPerCase(described));
  const { id, folder } = createStored(root, "batches");
  const files = filesOf(folder);
  try {
    const columns = new Set<string>();
    let rows = 0;
    let writeFailure: unknown;
    const sink = openFileSink(files.rows, 0, (error) => {
      writeFailure = error;
    });
    try {
      for await (const reading of await readRows({
        ...rowSource(items, program, inputs),
        sheet,
        map,
        usesAll: Boolean(evaluation),
      })) {
        checker.check(reading);
        if (++rows > mostRows) refuse(`${items} has more than ${mostRows} rows`, "split it into several batches");
        if ("fault" in reading) continue;
        for (const name of Object.keys(reading.columns)) columns.add(name);
        if (columns.size > MAX.columns) refuse(`${items}:${reading.line}: there are more than ${MAX.columns} columns`);
        sink.append(withoutSecrets(reading, redactor, id));
      }
    } finally {
      sink.close({ sync: true });
    }
    if (writeFailure) throw writeFailure;
    if (!rows) refuse(`${items} has no rows`);
    checkMappedColumns([...columns], items, map);
    checker.finish();

    const head = { format: BATCH_FORMAT, batch: id, name: program.name, at: Date.now() };
    const manifest: Manifest = { ...head, ...described, rows: rows * rowsPerCase(described), columns: [...columns] };
    for (const file of [files.events, files.results]) writeFileSync(file, "", { mode: 0o600 });
    writeFileSync(files.manifest, `${withoutSecrets(manifest, redactor, id)}\n`, { mode: 0o600, flush: true });
    return { id, folder };
  } catch (error) {
    rmSync(folder, { recursive: true, force: true });
    throw error;
  }
}
