import { resolve } from "node:path";
import { refuse } from "../diagnostics/diagnostic.ts";
import { forgetCancel } from "../fanout/cancel.ts";
import { createBatch } from "../fanout/create.ts";
import { type BatchOptions, type SessionEnd, storedRows, upgradeManifest, withSecrets } from "../fanout/format.ts";
import { refuseRedactedRow, writesOrRunsCommands } from "../fanout/format-1.ts";
import { type BatchLog, openLog } from "../fanout/log.ts";
import { queueAddress } from "../fanout/queue/address.ts";
import { rowChecker } from "../fanout/rows/check.ts";
import { runLocally, type SessionRequest } from "../fanout/run-local.ts";
import { type BatchState, DONE, isOnQueue } from "../fanout/state.ts";
import { openBatchEngine, refuseAttended } from "../fanout/unattended.ts";
import type { Program } from "../graph/program.ts";
import { realWorkspace } from "../host/engine.ts";
import { needsOf, programsIn } from "../host/needs.ts";
import { secretsOf } from "../host/spec-secrets.ts";
import { lockFolder } from "../journal/lock.ts";
import { loseOpenCalls } from "../journal/spending.ts";
import { findStored, type Stored } from "../journal/store.ts";
import { findSecrets } from "../secrets/find.ts";
import { createRedactor, type Redactor } from "../secrets/redactor.ts";
import { hideSecrets } from "../secrets/references.ts";
import { addressOf } from "./batch-store.ts";
import { load, loadOptions } from "./load.ts";
import type { RunOptions } from "./options.ts";
import type { Watching } from "./session.ts";
import { portablePath, repliesOf, toStoredOptions, withStoredOptions } from "./stored-options.ts";

export interface BatchRequest extends Omit<RunOptions, "approve"> {
  queue?: string;
  /** Called once the batch is under way, with a state that is kept up to date. */
  onStart?(state: BatchState): void;
  onSecrets?: Watching["onSecrets"];
}

/** A program that has passed every check, and the place where its rows will run. */
interface Runner {
  options: BatchOptions;
  redactor: Redactor;
  run(request: SessionRequest): Promise<SessionEnd>;
}

async function withRunner<Result>(
  program: Program,
  root: string,
  request: BatchRequest,
  use: (runner: Runner) => Promise<Result>,
): Promise<Result> {
  if (request.record !== undefined) refuse("--record takes the replies of one run", "record a row with `wavework run`");
  const loading = loadOptions(request);
  const replies = await repliesOf(request);
  const options = toStoredOptions(root, request);
  if (request.queue === undefined) {
    const engine = await openBatchEngine(program, { ...loading, root, replies, signal: request.signal });
    request.onSecrets?.(engine.redactor.redact);
    return use({ options, redactor: engine.redactor, run: (request) => runLocally(engine, root, request) }).finally(
      engine.close,
    );
  }

  refuseAttended(program);
  const address = queueAddress(request.queue, loading.env);
  const redactor = createRedactor(loading.env, secretsOf(programsIn(program).map(needsOf), loading.env));
  redactor.add(findSecrets({}, { keys: [["password of the queue", address.password ?? ""]] }));
  const packed = (await import("../fanout/queue/shipment.ts")).packSpec(program, options, redactor.redact);
  const { withRedis, runOnQueue } = await import("../fanout/queue/dispatch.ts");
  return withRedis(address, (redis) =>
    use({
      options: { ...options, queue: address.shown },
      redactor,
      run: (request) =>
        runOnQueue(
          redis,
          {
            program,
            packed,
            replies: replies && hideSecrets(replies, redactor, request.log.state.manifest.batch).hidden,
          },
          request,
        ),
    }),
  );
}

async function withLog(folder: string, use: (log: BatchLog) => Promise<unknown>): Promise<BatchState> {
  const release = lockFolder(folder);
  let log: BatchLog | undefined;
  try {
    forgetCancel(folder);
    log = openLog(folder);
    await use(log);
    return log.state;
  } finally {
    log?.close();
    release();
  }
}

async function runSession(log: BatchLog, { run, options }: Runner, { failFast, signal, onStart }: BatchRequest): Promise<void> {
  loseOpenCalls(log.spending);
  const end = await run({ log, options, failFast, signal, onStart: () => onStart?.(log.state) });
  // Only collecting ends a session on a queue: until then a later command can take it up.
  if (options.queue === undefined) log.add({ type: "ended", ...end });
  log.flush();
  Object.assign(log.state, log.writeFailure ?? end);
}

/**
 * Checks a spec and all its rows, and stores them as a batch. With `wait`, it also runs them.
 * @throws Refusal before anything is spent.
 */
export async function startBatch(
  program: Program,
  request: BatchRequest & { items: string; wait?: boolean },
): Promise<Stored & { state?: BatchState }> {
  const root = realWorkspace(request.workspace);
  const { items, inputs = {} } = request;
  return withRunner(program, root, request, async (runner) => {
    const { options, redactor } = runner;
    const stored = await createBatch({
      root,
      program,
      redactor,
      spec: portablePath(root, program.file),
      items,
      inputs,
      options,
    });
    return request.wait
      ? { ...stored, state: await withLog(stored.folder, (log) => runSession(log, runner, request)) }
      : stored;
  });
}

/** Runs the rows of a stored batch that are not done, on the spec as it now is. */
export async function resumeBatch(id: string | undefined, given: BatchRequest): Promise<BatchState> {
  const root = realWorkspace(given.workspace);
  const { folder } = findStored(root, "batches", id);
  return withLog(folder, async (log) => {
    const { state } = log;
    const { manifest } = state;
    if (isOnQueue(state)) {
      const { withRedis, endOrphanedSession } = await import("../fanout/queue/dispatch.ts");
      await withRedis(addressOf(state, given), (redis) => endOrphanedSession(redis, log));
    }
    const request = withStoredOptions(root, state.options, given);
    const program = await load(resolve(root, manifest.spec), request);
    await withRunner(program, root, request, (runner) => {
      const needsExactRows = manifest.format === 1 && writesOrRunsCommands(program);
      const checker = rowChecker(manifest.items, program, withSecrets(manifest, runner.redactor).inputs);
      for (const [number, row] of storedRows(folder, manifest)) {
        const isDone = state.marks[number] === DONE;
        if (!isDone || !row.secrets) checker.check(withSecrets(row, runner.redactor));
        if (!isDone && needsExactRows) refuseRedactedRow(manifest, row);
      }
      checker.finish();
      upgradeManifest(folder, manifest);
      return runSession(log, runner, request);
    });
  });
}
