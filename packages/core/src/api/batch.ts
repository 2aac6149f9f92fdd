import { refuse } from "../diagnostics/diagnostic.ts";
import { reopenChangedRows } from "../fanout/changed-attachments.ts";
import { createBatch } from "../fanout/create.ts";
import { storedRows, upgradeManifest, withSecrets } from "../fanout/format.ts";
import { refuseRedactedRow } from "../fanout/format-1.ts";
import type { BatchLog } from "../fanout/log.ts";
import { queueAddress } from "../fanout/queue/address.ts";
import { rowChecker } from "../fanout/rows/check.ts";
import { runLocally, type SessionRequest } from "../fanout/run-local.ts";
import { type BatchState, DONE, isOnQueue } from "../fanout/state.ts";
import { openBatchEngine, refuseAttended } from "../fanout/unattended.ts";
import type { Program } from "../graph/program.ts";
import { realWorkspace } from "../host/engine.ts";
import { changesFiles, needsOf, programsIn } from "../host/needs.ts";
import { secretsOf } from "../host/spec-secrets.ts";
import { loseOpenCalls } from "../journal/spending.ts";
import { findStored, type Stored } from "../journal/store.ts";
import { findSecrets } from "../secrets/find.ts";
import { createRedactor, type Redactor } from "../secrets/redactor.ts";
import { hideSecrets } from "../secrets/references.ts";
import { type BatchRequest, type Runner, runSession, withSessionLog } from "./batch-session.ts";
import { addressOf } from "./batch-store.ts";
import { load, loadOptions, specToResume } from "./load.ts";
import type { FanoutOptions, SpecOption } from "./options.ts";
import { portablePath, repliesOf, toStoredOptions, withStoredOptions } from "./stored-options.ts";

/** Opens a runner for `use`, and closes it afterwards. */
async function withRunner<Result>(
  program: Program,
  root: string,
  request: BatchRequest & { hasCallsLeft?: boolean },
  use: (runner: Runner) => Promise<Result>,
): Promise<Result> {
  if (request.record !== undefined) refuse("--record takes the replies of one run", "record a row with `wavework run`");
  const loading = loadOptions(request);
  const replies = await repliesOf(request);
  const { batchApi } = request;
  const options = { ...toStoredOptions(root, request), batchApi, limit: request.limit };
  if (request.queue === undefined) {
    const engine = await openBatchEngine(program, { ...loading, root, replies, signal: request.signal });
    request.onSecrets?.(engine.redactor.redact);
    try {
      const usesServices = (batchApi || request.hasCallsLeft) && !replies;
      const services = usesServices
        ? await (await import("../fanout/service/open.ts")).prepareServices(engine, root, !batchApi)
        : undefined;
      const run = async (session: SessionRequest) => {
        const workspace = { root, sources: program.sources, env: engine.env };
        const notices = await reopenChangedRows(session.log, program, workspace, request.limit ?? Infinity);
        return runLocally(engine, root, session, { openServices: services, notices });
      };
      return await use({ options, redactor: engine.redactor, run });
    } finally {
      await engine.close();
    }
  }

  if (batchApi) refuse("--batch-api cannot be used with --queue", "leave --queue out: the provider does the work");
  refuseAttended(program);
  const address = queueAddress(request.queue, loading.env);
  const redactor = createRedactor(loading.env, secretsOf(programsIn(program).map(needsOf), loading.env));
  if (address.password) redactor.add(findSecrets({}, { keys: [["password of the queue", address.password]] }));
  const packed = (await import("../fanout/queue/shipment.ts")).packSpec(program, options, redactor.redact);
  const { withRedis, runOnQueue } = await import("../fanout/queue/dispatch.ts");
  return withRedis(address, (redis) => {
    function run(session: SessionRequest) {
      loseOpenCalls(session.log.spending);
      const redactedReplies = replies && hideSecrets(replies, redactor, session.log.state.manifest.batch).hidden;
      return runOnQueue(redis, { program, packed, replies: redactedReplies }, session);
    }
    return use({ options: { ...options, queue: address.shown }, redactor, run });
  });
}

/**
 * Checks a spec and all its rows, and stores them as a batch. With `wait`, it also runs them.
 * @throws Refusal before anything is spent.
 */
export async function startBatch(
  program: Program,
  request: BatchRequest & Pick<FanoutOptions, "items" | "sheet" | "map"> & { wait?: boolean },
): Promise<Stored & { state?: BatchState }> {
  const root = realWorkspace(request.workspace);
  const { items, sheet, map, inputs = {} } = request;
  return withRunner(program, root, request, async (runner) => {
    const { options, redactor } = runner;
    const spec = portablePath(root, program.file);
    const source = { items, itemsPath: portablePath(root, items), sheet, map };
    const stored = await createBatch({ root, program, redactor, spec, ...source, inputs, options });
    if (!request.wait) return stored;
    const state = await withSessionLog(stored.folder, (log) => runSession(log, runner, request));
    return { ...stored, state };
  });
}

/** Runs the rows of a stored batch that are not done, on the spec as it now is. */
export async function resumeBatch(id: string | undefined, given: BatchRequest & SpecOption): Promise<BatchState> {
  const root = realWorkspace(given.workspace);
  const { folder } = findStored(root, "batches", id);
  return withSessionLog(folder, async (log) => {
    const { state } = log;
    const { manifest } = state;
    if (isOnQueue(state)) {
      const { withRedis, endOrphanedSession } = await import("../fanout/queue/dispatch.ts");
      await withRedis(addressOf(state, given), (redis) => endOrphanedSession(redis, log));
    }
    const request = { ...withStoredOptions(root, state.options, given), limit: given.limit };
    if (manifest.evaluation) return (await import("./evaluation.ts")).resumeEvaluation(root, log, request);
    const program = await load(specToResume(root, manifest.spec, given), request);
    const hasCallsLeft =
      request.batchApi === false &&
      (await import("../fanout/service/ledger.ts")).openLedger(folder, log.spending).unfinished.length > 0;
    if (hasCallsLeft && request.queue !== undefined)
      refuse("calls are still with the provider's batch service", "resume without --queue to collect them");
    await withRunner(program, root, { ...request, hasCallsLeft }, (runner) => {
      checkStoredRows(log, program, runner.redactor);
      upgradeManifest(folder, manifest);
      return runSession(log, runner, request);
    });
  });
}

/** Refuses rows that no longer fit the spec, or whose secrets cannot be put back. */
function checkStoredRows({ folder, state: { manifest, marks } }: BatchLog, program: Program, redactor: Redactor): void {
  const needsExactRows = manifest.format === 1 && changesFiles(program);
  const checker = rowChecker(manifest.items, program, withSecrets(manifest, redactor).inputs, manifest.map);
  for (const [number, row] of storedRows(folder, manifest)) {
    const isDone = marks[number] === DONE;
    if (!isDone || !row.secrets) checker.check(withSecrets(row, redactor));
    if (!isDone && needsExactRows) refuseRedactedRow(manifest, row);
  }
  checker.finish();
}
