import type { Exec, ExecOptions, ExecResult, StepRef, Workspace } from "@wavework/sdk";
import type { Attempt } from "../journal/state.ts";
import type { Run } from "./flow.ts";

/** An attempt's use of files and commands, with the record of it. */
export interface Access {
  workspace: Workspace;
  exec: Exec;
  /** A command whose result a resumed attempt gets back, under `key`, without running it again. */
  execOnce(key: string, command: string | string[], options: ExecOptions): Promise<ExecResult>;
  /** `tool` names the tool that is about to write, if one is. */
  beforeWrite(tool?: string): Promise<void>;
  /** The files that changed once it had begun to write. Absent if it never did. */
  changed(): Promise<string[] | undefined>;
  takeSeen(): Record<string, string> | undefined;
  commandsGone(): Promise<unknown>;
}

interface Holder {
  place: StepRef;
  attempt: Attempt;
  writer: boolean;
  /** An earlier process may have written in this attempt, so any change may be its. */
  unwatched: boolean;
  signal: AbortSignal;
}

/** Runs a command once the journal is on disk, unless the sandbox that it needs is missing. */
export function execIn(run: Run, signal: AbortSignal): Exec {
  return async (command, options = {}) => {
    if (run.noCommands && options.sandbox !== false) throw new Error(run.noCommands);
    run.journal.flush();
    return run.workspace.exec(command, options, signal);
  };
}

export function openAccess(run: Run, { place, attempt, writer, unwatched, signal }: Holder): Access {
  const seen = new Map(attempt.saw && Object.entries(attempt.saw));
  let unjournalled: [string, string][] = [];
  const commands: Promise<unknown>[] = [];
  let watching: Promise<() => Promise<string[]>> | undefined;
  let written: (() => string[]) | undefined;

  async function exec(command: string | string[], options?: ExecOptions, key?: string): Promise<ExecResult> {
    const running = execIn(run, signal)(command, options);
    commands.push(running);
    const result = await running;
    signal.throwIfAborted();
    const { code, stdout, stderr, notText } = result;
    const shown = typeof command === "string" ? command : command.join(" ");
    const kept = key === undefined || result.killed ? undefined : { key, stdout, stderr, notText };
    run.journal.emit({ type: "command_ended", ...place, command: shown, code, result: kept });
    return result;
  }

  return {
    workspace: run.workspace.visit({
      task: place.task,
      writer,
      seen: {
        get: (path) => seen.get(path),
        set(path, digest) {
          seen.set(path, digest);
          if (writer) unjournalled.push([path, digest]);
        },
      },
    }),
    exec: (command, options) => exec(command, options),
    async execOnce(key, command, options) {
      const ran = attempt.commands?.find(({ result }) => result?.key === key);
      if (ran?.result) {
        const { stdout, stderr, notText } = ran.result;
        return { code: ran.code, stdout, stderr, notText };
      }
      run.journal.flush();
      run.control.proceed();
      return exec(command, options, key);
    },
    async beforeWrite(tool) {
      // What these two change is known without scanning the workspace.
      if (tool === "write" || tool === "edit") written ??= run.workspace.watchWrites(place.task);
      else watching ??= run.workspace.watch(place.task);
      await watching;
    },
    async changed() {
      if (unwatched) return (await run.workspace.diff()).map(({ path }) => path);
      if (!watching && !written) return undefined;
      const scan = await watching;
      return [...new Set([...((await scan?.()) ?? []), ...(written?.() ?? [])])].sort();
    },
    takeSeen() {
      const taken = unjournalled;
      unjournalled = [];
      return taken.length ? Object.fromEntries(taken) : undefined;
    },
    commandsGone: () => Promise.allSettled(commands),
  };
}
