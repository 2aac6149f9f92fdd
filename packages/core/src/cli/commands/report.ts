import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { RunEvent } from "@wavework/sdk";
import { messageOf, refuse } from "../../diagnostics/diagnostic.ts";
import { printable } from "../../diagnostics/printable.ts";
import { ownerOf } from "../../journal/lock.ts";
import { journalFile, readLines, readRun } from "../../journal/read.ts";
import type { RunState } from "../../journal/state.ts";
import type { Stored } from "../../journal/store.ts";
import { type ReportOptions, reportHtml, reportJson } from "../../views/report/index.ts";
import { asOf } from "../../views/work.ts";
import { createRedactor } from "../../workspace/redact.ts";
import { readStoredDiff } from "../../workspace/stored-diff.ts";
import { print, say } from "../output.ts";
import { findRunFor } from "../run-only.ts";

interface Flags {
  workspace: string;
  output?: string;
  watch?: boolean;
}

type Run = Stored & { root: string };

export default async function report(wanted: string | undefined, { workspace, output, watch }: Flags): Promise<number> {
  if (watch && output !== undefined) refuse("--watch serves the report and writes no file", "leave out -o, or --watch");
  const root = resolve(workspace);
  const run = { ...findRunFor("a report", root, wanted), root };
  const state = readRun(run.folder);
  if (watch) return follow(run);

  const file = output ?? join(run.folder, "report.html");
  const html = reportHtml(state, await besideState(run, state));
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, html, { mode: 0o600 });
  } catch (error) {
    refuse(`cannot write the report to ${file}: ${messageOf(error)}`, "name another file with -o");
  }
  print(printable(file));
  return 0;
}

async function besideState({ folder }: Run, state: RunState): Promise<ReportOptions> {
  const roleCalls: ReportOptions["roleCalls"] = [];
  if (state.usageByRole.size > 0) {
    readLines<RunEvent>(journalFile(folder), (event) => {
      if (event.type === "call_ended" && event.role) roleCalls.push({ role: event.role, at: event.at, ms: event.ms });
    });
  }
  const diff = await readStoredDiff(folder, { redacted: true });
  return { roleCalls, diff: createRedactor([], process.env)(diff) };
}

/** Serves the run until a signal comes. It goes on after the run ends, since the run may be resumed. */
async function follow(run: Run): Promise<number> {
  const { serveReport } = await import("../report-server.ts");
  const render = (view: typeof reportHtml) => async () => {
    const state = asOf(readRun(run.folder), Date.now());
    return view(state, { ...(await besideState(run, state)), live: true });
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
