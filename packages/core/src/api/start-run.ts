// Starting and resuming a stored run: all that is checked and loaded before `run/stored-run.ts` takes over.

import { accessSync, constants, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { messageOf, refuse } from "../diagnostics/diagnostic.ts";
import { type Program, secretVariablesIn } from "../graph/program.ts";
import { inputsScope, render } from "../graph/render.ts";
import { badSavePaths } from "../host/check-paths.ts";
import { type Engine, type EngineOptions, openEngine, realWorkspace } from "../host/engine.ts";
import { refuseAny } from "../host/preflight.ts";
import { hadWriter } from "../journal/attempts.ts";
import type { EventBody, StoredEvent } from "../journal/events.ts";
import { FORMAT } from "../journal/fold.ts";
import { lockFolder } from "../journal/lock.ts";
import { readJournal } from "../journal/read.ts";
import type { RunState } from "../journal/state.ts";
import { createStored, findRun } from "../journal/store.ts";
import type { Said } from "../run/replies.ts";
import { refuseLostSecrets, resumption, secretsNeeded, storedInputs } from "../run/resume.ts";
import { runStored } from "../run/stored-run.ts";
import { resolveInputs } from "../spec/inputs.ts";
import { load, loadOptions, specToResume } from "./load.ts";
import type { FollowUpOption, ResumeOptions, RunOptions, SpecOption } from "./options.ts";
import { portablePath, repliesOf, toStoredOptions, withStoredOptions } from "./stored-options.ts";

/** What the CLI needs beyond a program's options. */
export interface Watching {
  /** Unlike `onEvent`, this gets stored events, and the state after each. */
  watch?(event: StoredEvent, state: RunState): void;
  /** Gets the events of earlier sessions, as the journal is read. */
  onStoredEvent?(event: StoredEvent): void;
  /** Called once the spec's own secrets are known. */
  onSecrets?(redact: (text: string) => string): void;
}

const GOAL_CHANGED = "the goal has changed, but the run keeps its plan; a new run would plan afresh";

export async function startRun(
  program: Program,
  options: RunOptions & Watching & { planOnly?: boolean },
): Promise<RunState> {
  const root = realWorkspace(options.workspace);
  const inputs = resolveInputs(program.inputs, options.inputs ?? {});
  const goal = goalOf(program, inputs);
  refuseAny(badSavePaths(program, inputs, root));
  return withEngine(program, options, { root }, async (engine) => {
    const { id, folder } = createStored(root, "runs");
    const release = lockFolder(folder);
    const started: EventBody = {
      type: "run_started",
      format: FORMAT,
      run: id,
      name: program.name,
      spec: portablePath(root, program.file),
      inputs,
      options: toStoredOptions(root, options),
      goal,
      secretVariables: secretVariablesIn(program),
    };
    let begun = false;
    function onEvent(event: StoredEvent, state: RunState) {
      begun = true;
      options.watch?.(event, state);
    }
    try {
      return await runStored(engine, { root, folder, inputs, opening: [started], onEvent }, options);
    } finally {
      release();
      if (!begun) rmSync(folder, { recursive: true, force: true });
    }
  });
}

export async function resumeRun(
  run: string | undefined,
  given: RunOptions & FollowUpOption & SpecOption & Watching & { said?: Said },
): Promise<RunState> {
  const root = realWorkspace(given.workspace);
  const { folder } = findRun(root, run);
  const release = lockFolder(folder);
  try {
    const redacted = readJournal(folder, { onEvent: given.onStoredEvent });
    const { state } = redacted;
    const options = withStoredOptions(root, state.options, given);
    const spec = specToResume(root, state.spec, given);
    const program = await load(spec, options);
    const said = { message: given.message, ...given.said };
    const opening = await resumption(program, state, toStoredOptions(root, options), said);
    return await withEngine(program, options, { root, hadWriter: hadWriter(state) }, (engine) => {
      // Only the engine knows the keys that the spec holds, so the secrets can be put back no sooner.
      const earlier = redacted.hasSecrets
        ? { ...readJournal(folder, { redactor: engine.redactor }), shown: state }
        : redacted;
      refuseLostSecrets(secretsNeeded(earlier.state));
      const inputs = storedInputs(program, earlier.state, given.inputs);
      if (Object.keys(given.inputs ?? {}).length) {
        refuseAny(badSavePaths(program, inputs, root));
        for (const event of opening) if (event.type === "run_resumed") event.inputs = inputs;
      }
      const hasPlan = state.flows.get("")?.plan?.length;
      if (hasPlan && goalOf(program, inputs)?.trim() !== earlier.state.goal?.trim()) {
        opening.push({ type: "notice", text: GOAL_CHANGED });
      }
      return runStored(engine, { root, folder, inputs, opening, earlier, onEvent: given.watch }, options);
    });
  } finally {
    release();
  }
}

/** Opens an engine for one session, and closes it afterwards. This also handles `record` and `onEvent`. */
async function withEngine(
  program: Program,
  options: ResumeOptions & Watching,
  place: Pick<EngineOptions, "root" | "hadWriter">,
  use: (engine: Engine) => Promise<RunState>,
): Promise<RunState> {
  const { record, signal, onEvent, sandbox } = options;
  if (record !== undefined) checkRecordPath(record, program, options);
  const replies = await repliesOf(options);
  const engine = await openEngine(program, { ...loadOptions(options), ...place, replies, sandbox, signal });
  options.onSecrets?.(engine.redactor.redact);
  if (onEvent) engine.plugins.push({ name: "onEvent", apiVersion: 1, onEvent: (event) => onEvent(event) });
  try {
    const state = await use(engine);
    if (record !== undefined) writeFileSync(record, (await import("../model/record.ts")).recordReplies(state));
    return state;
  } finally {
    await engine.close();
  }
}

function checkRecordPath(record: string, { sources }: Program, { replies }: ResumeOptions): void {
  const readByRun = typeof replies === "string" ? [...sources, resolve(replies)] : sources;
  if (readByRun.includes(resolve(record))) {
    refuse(`--record would overwrite ${record}, which this run reads`, "name another file");
  }
  const existing = existsSync(record) ? readFileSync(record, "utf8") : "";
  if (existing && !existing.startsWith("# Recorded from")) {
    refuse(`--record would overwrite ${record}, which it did not write`, "name another file");
  }
  try {
    accessSync(dirname(resolve(record)), constants.W_OK);
  } catch (error) {
    refuse(`--record cannot write ${record}: ${messageOf(error)}`);
  }
}

function goalOf({ supervisor }: Program, inputs: RunOptions["inputs"] = {}): string | undefined {
  try {
    return supervisor && render(supervisor.goal, inputsScope(inputs));
  } catch (error) {
    return refuse(`goal: ${messageOf(error)}`);
  }
}
