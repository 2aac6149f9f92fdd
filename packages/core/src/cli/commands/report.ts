import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { messageOf, Refusal, refuse } from "../../diagnostics/diagnostic.ts";
import { printable } from "../../diagnostics/printable.ts";
import { readManifest } from "../../fanout/format.ts";
import { refuseOwnFile } from "../../fanout/own-files.ts";
import { readResults } from "../../fanout/results.ts";
import { ownerOf } from "../../journal/lock.ts";
import { journalFile } from "../../journal/read.ts";
import { findStored, listStored, type Stored } from "../../journal/store.ts";
import { batchPage } from "../../views/batch-page.ts";
import { reportHtml, reportJson } from "../../views/report/index.ts";
import { command } from "../../views/summary.ts";
import { asOf } from "../../views/work.ts";
import { refersToBatch } from "../batch-id.ts";
import { colorful, print, say } from "../output.ts";
import { readForReport } from "../report-sources.ts";
import { findRunFor } from "../run-only.ts";
import { findBatch } from "../show-batch.ts";

interface Flags {
  workspace: string;
  output?: string;
  watch?: boolean;
}

type Run = Stored & { workspace: string };

export default async function report(wanted: string | undefined, { workspace, output, watch }: Flags): Promise<number> {
  if (watch && output !== undefined) refuse("--watch serves the report and writes no file", "leave out -o, or --watch");
  const root = resolve(workspace);
  if (meansBatch(root, wanted)) return reportBatch(wanted, { workspace, output, watch });
  const run = { ...findRunFor("a report", root, wanted), workspace };
  const [state, extras] = readForReport(run);
  if (watch) return serve(run);

  if (refersToBatch(root, wanted)) {
    const ofBatch = command(["report", findStored(root, "batches").id], { color: colorful, workspace });
    say(`This report is of the latest run. For the batch, which is newer: ${ofBatch}`);
  }
  return writeReport(output ?? join(run.folder, "report.html"), reportHtml(state, extras));
}

/** With no id, the latest run is meant if there is one, unless the newest of all is an evaluation. */
function meansBatch(root: string, wanted = "latest"): boolean {
  if (!refersToBatch(root, wanted)) return false;
  if (wanted !== "latest" || listStored(root, "runs").length === 0) return true;
  return isEvaluation(findStored(root, "batches").folder);
}

/** A damaged batch is no reason to refuse a run's report. */
function isEvaluation(folder: string): boolean {
  try {
    return readManifest(folder).evaluation !== undefined;
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}

async function reportBatch(id: string | undefined, { workspace, output, watch }: Flags): Promise<number> {
  if (watch) refuse("--watch follows only a run", "for a batch, write the report again, or use `wavework show`");
  const { folder, state } = await findBatch(id, { workspace });
  const file = output ?? join(folder, "report.html");
  refuseOwnFile(file, workspace, folder, state.manifest);
  if (state.manifest.evaluation)
    return writeReport(file, await (await import("../../views/evaluation/stored.ts")).evaluationReport(folder));
  const rowsThatAre = (status: "failed" | "done") => readResults(folder, { status, flatten: true, numbered: true });
  return writeReport(file, batchPage(rowsThatAre("failed"), rowsThatAre("done"), workspace));
}

function writeReport(file: string, html: string): number {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, html, { mode: 0o600 });
  } catch (error) {
    refuse(`cannot write the report to ${file}: ${messageOf(error)}`, "name another file with -o");
  }
  print(printable(file));
  return 0;
}

/** Serves the run until a signal comes. The server stays up after the run ends, since the run may be resumed. */
async function serve(run: Run): Promise<number> {
  const { serveReport } = await import("../report-server.ts");
  const render = (view: typeof reportHtml) => async () => {
    const [state, extras] = readForReport(run);
    return view(asOf(state, Date.now()), { ...extras, live: true });
  };
  const server = await serveReport({
    version: () =>
      ownerOf(run.folder) === undefined ? `${statSync(journalFile(run.folder)).size}` : `at-${Date.now()}`,
    page: render(reportHtml),
    data: render(reportJson),
  });
  const stopped = new Promise((stop) => process.once("SIGINT", stop).once("SIGTERM", stop));
  print(server.url);
  say(`Following run ${run.id} at that address. Ctrl-C stops this server, and not the run.`);
  await stopped;
  server.close();
  return 0;
}
