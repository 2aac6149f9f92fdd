import { resolve } from "node:path";
import { refuse } from "../diagnostics/diagnostic.ts";
import { forgetCancel } from "../fanout/cancel.ts";
import { createBatch } from "../fanout/create.ts";
import { type BatchOptions, type Ending, storedRows, upgradeManifest, withSecrets } from "../fanout/format.ts";
import { refuseRedactedRow, writesOrRunsCommands } from "../fanout/format-1.ts";
import { type BatchLog, openLog } from "../fanout/log.ts";
import { queueAddress } from "../fanout/queue/address.ts";
import { rowChecker } from "../fanout/rows/check.ts";
import { runLocally, type Sitting } from "../fanout/run-local.ts";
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
import { portable, repliesOf, toStore, type Watching, withStored } from "./session.ts";

export interface BatchRequest extends Omit<RunOptions, "approve"> {
  queue?: string;
  /** Called once the batch is under way, with a state that is kept up to date. */
  onStart?(state: BatchState): void;
  onSecrets?: Watching["onSecrets"];
}

/** A program that has passed every check, and the place where its rows will run. */
interface Venue {
  options: BatchOptions;
  redactor: Redactor;
  run(sitting: Sitting): Promise<Ending>;
}

async function withVenue<Result>(
  program: Program,
  root: string,
  request: BatchRequest,
  use: (venue: Venue) => Promise<Result>,
): Promise<Result> {
  if (request.record !== undefined) refuse("--record takes the replies of one run", "record a row with `wavework run`");
  const loading = loadOptions(request);
  const replies = await repliesOf(request);
  const options = toStore(root, request);
  if (request.queue === undefined) {
    const engine = await openBatchEngine(program, { ...loading, root, replies, signal: request.signal });
    request.onSecrets?.(engine.redactor.redact);
    return use({ options, redactor: engine.redactor, run: (sitting) => runLocally(engine, root, sitting) }).finally(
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
      run: (sitting) =>
        runOnQueue(
          redis,
          {
            program,
            packed,
            replies: replies && hideSecrets(replies, redactor, sitting.log.state.manifest.batch).hidden,
          },
          sitting,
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

async function sit(log: BatchLog, { run, options }: Venue, { failFast, signal, onStart }: BatchRequest): Promise<void> {
  loseOpenCalls(log.spending);
  const ending = await run({ log, options, failFast, signal, onStart: () => onStart?.(log.state) });
  // Only collecting ends a session on a queue: until then a later command can take it up.
  if (options.queue === undefined) log.add({ type: "ended", ...ending });
  log.flush();
  Object.assign(log.state, log.unwritten ?? ending);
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
  return withVenue(program, root, request, async (venue) => {
    const { options, redactor } = venue;
    const stored = await createBatch({
      root,
      program,
      redactor,
      spec: portable(root, program.file),
      items,
      inputs,
      options,
    });
    return request.wait
      ? { ...stored, state: await withLog(stored.folder, (log) => sit(log, venue, request)) }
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
      const { withRedis, windUp } = await import("../fanout/queue/dispatch.ts");
      await withRedis(addressOf(state, given), (redis) => windUp(redis, log));
    }
    const request = withStored(root, state.options, given);
    const program = await load(resolve(root, manifest.spec), request);
    await withVenue(program, root, request, (venue) => {
      const needsExactRows = manifest.format === 1 && writesOrRunsCommands(program);
      const checker = rowChecker(manifest.items, program, withSecrets(manifest, venue.redactor).inputs);
      for (const [number, row] of storedRows(folder, manifest)) {
        const isDone = state.marks[number] === DONE;
        if (!isDone || !row.secrets) checker.check(withSecrets(row, venue.redactor));
        if (!isDone && needsExactRows) refuseRedactedRow(manifest, row);
      }
      checker.finish();
      upgradeManifest(folder, manifest);
      return sit(log, venue, request);
    });
  });
}
