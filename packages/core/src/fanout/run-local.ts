import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { createControl } from "../control/control.ts";
import type { Engine } from "../host/engine.ts";
import { loseOpenCalls } from "../journal/spending.ts";
import { openSession } from "../run/session.ts";
import { watchForStop } from "./cancel.ts";
import { type BatchOptions, type Row, type RowResult, type SessionEnd, storedRows, withSecrets } from "./format.ts";
import type { BatchLog } from "./log.ts";
import { inputFinder } from "./rows/inputs.ts";
import { type BatchContext, type RowWork, runRow } from "./run-row.ts";
import { saveGuard } from "./saves.ts";
import type { OpenServices } from "./service/open.ts";
import { DONE, rowsInSession, sessionEndOf } from "./state.ts";

/** What one start or resume of a batch is given, whether its rows run here or on a queue. */
export interface SessionRequest {
  log: BatchLog;
  options: BatchOptions;
  failFast?: boolean;
  signal?: AbortSignal;
  /** Called once nothing can refuse the batch any more. */
  onStart(): void;
}

/** Rows that never wait for anything would otherwise keep signal handlers and timers from running. */
const YIELD_EVERY_MS = 20;

/** How a batch differs from a plain one. */
export interface LocalSetUp {
  openServices?: OpenServices;
  hidden?: string[];
  notices?: string[];
  /** Takes the place of `runRow`. */
  runOne?(context: BatchContext, work: RowWork, columns: Row["columns"]): Promise<RowResult | undefined>;
}

/** Runs every row that is not done, in this process. */
export async function runLocally(
  engine: Engine,
  root: string,
  request: SessionRequest,
  { openServices, hidden, notices = [], runOne = runRow }: LocalSetUp,
): Promise<SessionEnd> {
  const { log, options, failFast } = request;
  const { program, env, redactor } = engine;
  const { manifest, marks } = log.state;
  const notice = (text: string) => log.add({ type: "notice", text: redactor.redact(text) });
  const shared = withSecrets(manifest, redactor).inputs;
  const control = createControl();
  const services = openServices?.(log, control, notice);
  loseOpenCalls(log.spending);
  const session = await openSession(services?.engine ?? engine, {
    workspace: { root, sources: program.sources, env, redactor, folder: log.folder, hidden },
    spending: log.spending,
    failFast,
    warn: notice,
    control,
  });
  const context: BatchContext = { ...session, batch: manifest.batch, options, shared, unanswered: { rows: 0 } };
  const inputsOf = inputFinder(program.inputs, manifest.map);
  const workspaceFor = saveGuard(session.workspace, log.saved);
  const rows = storedRows(log.folder, manifest);
  let yieldedAt = Date.now();

  /** Several of these loops run at once, each taking the next row. */
  async function runRows() {
    while (!control.halted && !log.writeFailure) {
      const next = rows.next();
      if (next.done || next.value[0] >= rowsInSession(log.state)) return;
      const [row, stored] = next.value;
      if (marks[row] === DONE) continue;
      const { columns } = withSecrets(stored, redactor);
      const result = await runOne(
        { ...context, workspace: workspaceFor(row) },
        {
          row,
          inputs: inputsOf(columns),
          earlier: log.earlier(row),
          keep: (events, text) => log.addEvents({ row, events }, text),
        },
        columns,
      );
      if (result) services?.rowEnded(row);
      if (result) log.add({ type: "row", row, ...result });
      if (Date.now() - yieldedAt < YIELD_EVERY_MS) continue;
      await yieldToEventLoop();
      yieldedAt = Date.now();
    }
  }

  const unwatch = watchForStop(request, ({ status, reason }) => control.halt(status, reason));
  try {
    const advice = services ? await services.advice(shared) : [];
    log.add({ type: "started", options });
    for (const text of new Set([...program.notices, ...notices, ...advice])) notice(text);
    log.flush();
    request.onStart();
    if (services) await services.collect(session.account);
    const loops = Math.min(services?.rowsAtOnce ?? program.limits.concurrency, log.state.session.due);
    await Promise.all(Array.from({ length: loops }, runRows));
    if (services) await services.close();
  } finally {
    unwatch();
    rows.return(undefined);
    await session.close();
  }
  const halt = control.halted && { status: control.halted.status, reason: redactor.redact(control.halted.message) };
  return sessionEndOf(log.state, log.writeFailure ?? halt);
}
