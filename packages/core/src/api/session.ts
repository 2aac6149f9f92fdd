import { accessSync, constants, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, relative, resolve } from "node:path";
import type { StoredOptions } from "@wavework/sdk";
import { messageOf, refuse } from "../diagnostics/diagnostic.ts";
import type { Program } from "../graph/program.ts";
import { inputsScope, render } from "../graph/render.ts";
import { badSavePaths } from "../host/check-paths.ts";
import { type Engine, openEngine, realWorkspace } from "../host/engine.ts";
import { programsIn } from "../host/needs.ts";
import { refuseAny } from "../host/preflight.ts";
import { hasWriterAttempt } from "../journal/attempts.ts";
import type { StoredEvent } from "../journal/events.ts";
import { FORMAT } from "../journal/fold.ts";
import { lockFolder } from "../journal/lock.ts";
import { readJournal } from "../journal/read.ts";
import type { RunState } from "../journal/state.ts";
import { createStored, findRun } from "../journal/store.ts";
import { type Answers, refuseLostSecrets, resumption, secretsNeeded, storedInputs } from "../run/resume.ts";
import { runStored, type StoredRun } from "../run/stored-run.ts";
import { resolveInputs } from "../spec/inputs.ts";
import { loadReplies, type Replies } from "../spec/replies.ts";
import { load, loadOptions } from "./load.ts";
import type { ResumeOptions, RunOptions } from "./options.ts";

/** What the CLI needs beyond a program's options. */
export interface Watching {
  watch?(event: StoredEvent, state: RunState): void;
  /** Called once the spec's own secrets are known. */
  onSecrets?(redact: (text: string) => string): void;
}

/** Stands in a journal for replies that came from a program rather than a file. */
const IN_MEMORY = "(given by a program)";

export async function startRun(
  program: Program,
  options: RunOptions & Watching & { planOnly?: boolean },
): Promise<RunState> {
  const root = realWorkspace(options.workspace);
  const inputs = resolveInputs(program.inputs, options.inputs ?? {});
  const goal = goalOf(program, inputs);
  refuseAny(badSavePaths(program, inputs, root));
  return withEngine(program, root, options, false, async (engine, shared) => {
    const { id, folder } = createStored(root, "runs");
    const release = lockFolder(folder);
    const spec = portable(root, program.file);
    const listed = programsIn(program).flatMap(({ secretVariables }) => secretVariables);
    const started = {
      format: FORMAT,
      run: id,
      name: program.name,
      spec,
      inputs,
      options: toStore(root, options),
      goal,
      secretVariables: listed.length ? listed : undefined,
    };
    let begun = false;
    try {
      return await runStored(engine, {
        ...shared,
        folder,
        inputs,
        opening: [{ type: "run_started", ...started }],
        planOnly: options.planOnly,
        onEvent(event, state) {
          begun = true;
          options.watch?.(event, state);
        },
      });
    } finally {
      release();
      if (!begun) rmSync(folder, { recursive: true, force: true });
    }
  });
}

export async function resumeRun(
  run: string | undefined,
  given: ResumeOptions & Watching & { answers?: Answers },
): Promise<RunState> {
  const root = realWorkspace(given.workspace);
  const { folder } = findRun(root, run);
  const release = lockFolder(folder);
  try {
    await (await import("../sandbox/recovery.ts")).awaitRecovery(root, folder);
    const redacted = readJournal(folder);
    const { state } = redacted;
    const options = withStored(root, state.options, given);
    const opening = resumption(state, toStore(root, options), given.answers);
    const file = resolve(root, state.spec);
    if (!existsSync(file)) refuse(`the run's spec, ${state.spec}, is gone`, "put it back, or start a new run");
    const program = await load(file, options);
    const hadWriter = state.changedAt > 0 || hasWriterAttempt(state);
    return await withEngine(program, root, options, hadWriter, (engine, shared) => {
      // Only the engine knows the keys that the spec holds, so the secrets can be put back no sooner.
      const earlier = redacted.hasSecrets
        ? { ...readJournal(folder, { redactor: engine.redactor }), shown: state }
        : redacted;
      refuseLostSecrets(secretsNeeded(earlier.state));
      const inputs = storedInputs(program, earlier.state);
      if (state.flows.get("")?.plan?.length && goalOf(program, inputs)?.trim() !== earlier.state.goal?.trim()) {
        const text = "the goal has changed, but the run keeps its plan; a new run would plan afresh";
        opening.push({ type: "notice", text });
      }
      return runStored(engine, { ...shared, folder, inputs, opening, earlier, onEvent: given.watch });
    });
  } finally {
    release();
  }
}

async function withEngine(
  program: Program,
  root: string,
  options: ResumeOptions & Watching,
  hadWriter: boolean,
  use: (engine: Engine, shared: Pick<StoredRun, "root" | "signal" | "failFast" | "approve">) => Promise<RunState>,
): Promise<RunState> {
  const { record, signal, failFast, approve, onEvent, sandbox } = options;
  if (record !== undefined) checkRecordPath(record, program, options);
  const engine = await openEngine(program, {
    ...loadOptions(options),
    root,
    replies: await repliesOf(options),
    sandbox,
    signal,
    hadWriter,
  });
  options.onSecrets?.(engine.redactor.redact);
  if (onEvent) engine.plugins.push({ name: "onEvent", apiVersion: 1, onEvent: (event) => onEvent(event) });
  try {
    const state = await use(engine, {
      root,
      signal,
      failFast,
      approve: approve && (async (...asked) => approve(...asked)),
    });
    if (record !== undefined) writeFileSync(record, (await import("../model/record.ts")).recordReplies(state));
    return state;
  } finally {
    await engine.close();
  }
}

export async function repliesOf({ replies }: ResumeOptions): Promise<Replies | undefined> {
  if (typeof replies === "string") return loadReplies(replies);
  return replies && { tasks: {}, plan: [], barrier: [], verdicts: [], synthesis: [], review: [], ...replies };
}

function checkRecordPath(record: string, { sources }: Program, { replies }: ResumeOptions): void {
  if ([...sources, typeof replies === "string" && resolve(replies)].includes(resolve(record))) {
    refuse(`--record would overwrite ${record}, which this run reads`, "name another file");
  }
  const there = existsSync(record) ? readFileSync(record, "utf8") : "";
  if (there && !there.startsWith("# Recorded from"))
    refuse(`--record would overwrite ${record}, which it did not write`, "name another file");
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

/** A path inside the workspace is stored relative to it, so that the two can move together. */
export function portable(root: string, path: string): string {
  const inside = relative(root, resolve(path));
  return inside.startsWith("..") || isAbsolute(inside) ? resolve(path) : inside;
}

export function toStore(
  root: string,
  { provider, model, schedule, concurrency, tokens, costUsd, sandbox, replies }: ResumeOptions,
): StoredOptions {
  const script = typeof replies === "string" ? portable(root, replies) : replies && IN_MEMORY;
  return {
    provider,
    model,
    schedule,
    concurrency,
    tokens,
    costUsd,
    sandbox: sandbox === false ? false : undefined,
    replies: script,
  };
}

/** A resumed run keeps the flags that it was started with, unless it is given others. */
export function withStored<Given extends ResumeOptions>(
  root: string,
  { replies, ...stored }: StoredOptions,
  given: Given,
): Given {
  if (replies === IN_MEMORY && !given.replies) refuse("this run was answered by scripted replies", "give them again");
  if (replies && !given.replies && (given.model || given.provider)) {
    refuse("this run was answered by scripted replies, and a model's cannot be mixed with them", "start a new run");
  }
  const set = Object.entries(given).filter(([name, value]) => value !== undefined && !(name === "sandbox" && value));
  return { ...stored, replies: replies && resolve(root, replies), ...Object.fromEntries(set) } as Given;
}
