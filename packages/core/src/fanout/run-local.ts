import { setImmediate as nextTurn } from "node:timers/promises";
import { createControl } from "../control/control.ts";
import type { Engine } from "../host/engine.ts";
import { createListeners } from "../host/listeners.ts";
import { capsOf, createAccount } from "../model/account.ts";
import { spentBy } from "../run/resume.ts";
import { openWorkspace } from "../workspace/open-workspace.ts";
import { watchForStop } from "./cancel.ts";
import { type BatchOptions, type SessionEnd, storedRows, withSecrets } from "./format.ts";
import type { BatchLog } from "./log.ts";
import { inputFinder } from "./rows/inputs.ts";
import { type BatchContext, runRow } from "./run-row.ts";
import { saveGuard } from "./saves.ts";
import { DONE, sessionEndOf } from "./state.ts";

/** One start or resume of a batch. */
export interface SessionRequest {
  log: BatchLog;
  options: BatchOptions;
  failFast?: boolean;
  signal?: AbortSignal;
  /** Called once nothing can refuse the batch any more. */
  onStart(): void;
}

/** Rows that never wait on anything would otherwise keep signals and timers from being heard. */
const LONGEST_TURN_MS = 20;

/** Runs every row that is not done, in this process. */
export async function runLocally(engine: Engine, root: string, request: SessionRequest): Promise<SessionEnd> {
  const { log, options, failFast } = request;
  const { program, env, redactor } = engine;
  const { redact } = redactor;
  const { manifest, marks } = log.state;
  const caps = capsOf(program.limits);
  const account = caps && createAccount(caps, await spentBy(log.spending, engine));
  const workspace = await openWorkspace({ root, sources: program.sources, env, redactor, folder: log.folder });
  const control = createControl();
  const listeners = createListeners(engine.plugins, (text) => log.add({ type: "notice", text: redact(text) }));
  const shared = withSecrets(manifest, redactor).inputs;
  const context: BatchContext = {
    engine,
    batch: manifest.batch,
    options,
    shared,
    workspace,
    control,
    account,
    failFast,
    listeners,
    unanswered: { rows: 0 },
  };
  const inputsOf = inputFinder(program.inputs);
  const workspaceFor = saveGuard(workspace, log.saved);
  const rows = storedRows(log.folder, manifest);
  let turnAt = Date.now();

  async function work() {
    while (!control.halted && !log.unwritten) {
      const next = rows.next();
      if (next.done) return;
      const [row, stored] = next.value;
      if (marks[row] === DONE) continue;
      const result = await runRow(
        { ...context, workspace: workspaceFor(row) },
        {
          row,
          inputs: inputsOf(withSecrets(stored, redactor).columns),
          earlier: log.earlier(row),
          keep: (events, text) => log.addEvents({ row, events }, text),
        },
      );
      if (result) log.add({ type: "row", row, ...result });
      if (Date.now() - turnAt < LONGEST_TURN_MS) continue;
      await nextTurn();
      turnAt = Date.now();
    }
  }

  const unwatch = watchForStop(request, ({ status, reason }) => control.halt(status, reason));
  try {
    log.add({ type: "started", options });
    for (const text of program.notices) log.add({ type: "notice", text: redact(text) });
    log.flush();
    request.onStart();
    await Promise.all(Array.from({ length: Math.min(program.limits.concurrency, log.state.session.due) }, work));
  } finally {
    unwatch();
    rows.return(undefined);
    await Promise.all([listeners.close(), workspace.close()]);
  }
  const { halted } = control;
  return sessionEndOf(log.state, log.unwritten ?? (halted && { status: halted.status, reason: redact(halted.message) }));
}
