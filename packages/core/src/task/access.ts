// An attempt's use of files and commands. The guards are here, so they hold for every subagent type and tool.
import type { Exec, ExecOptions, ExecResult, Workspace } from "@wavework/sdk";
import type { Deadline } from "../control/deadline.ts";
import type { Assignment } from "./assignment.ts";
import { execIn, refuseUnlessReviewed, runAfterReview } from "./commands.ts";

export interface Access {
  workspace: Workspace;
  /** For tools, whose results the tool loop stores. */
  exec: Exec;
  /** For the subagent type itself. A resumed attempt gets the result back, by `key`, and doesn't run the command again. */
  execOnce(key: string, command: string | string[], options: ExecOptions): Promise<ExecResult>;
  /** To be awaited before anything that may change files in a way that the workspace doesn't see. */
  watchAllFiles(): Promise<void>;
  /** The files that changed once the attempt had begun to write. Absent if it never did. */
  changed(): Promise<string[] | undefined>;
  /** Lets other tasks and the review work while `work` lasts. The review covers what this attempt has changed so far. */
  stepAside<T>(work: () => Promise<T>): Promise<T>;
  /** The hashes of the files that the attempt has read or written since this was last called. */
  takeSeen(): Record<string, string> | undefined;
  commandsGone(): Promise<unknown>;
}

export function openAccess(assignment: Assignment, deadline: Deadline): Access {
  const { unit, place, attempt, type, equipment, permit, wasCutShort } = assignment;
  const { flow, added } = unit.job;
  const { run } = flow;
  const { writer } = equipment;
  const { signal } = deadline;
  // An earlier process may have written in this attempt, so any change may be the attempt's.
  const ownsAllChanges = wasCutShort && Boolean(attempt.wrote || type.writes);
  const seen = new Map(attempt.saw && Object.entries(attempt.saw));
  let newlySeen: [string, string][] = [];
  const commands: Promise<unknown>[] = [];
  let scan: Promise<() => Promise<string[]>> | undefined;
  let written: (() => string[]) | undefined;

  const files = run.workspace.visit({
    task: place.task,
    writer,
    seen: {
      get: (path) => seen.get(path),
      set(path, hash) {
        seen.set(path, hash);
        if (writer) newlySeen.push([path, hash]);
      },
    },
  });

  async function watchAllFiles(): Promise<void> {
    scan ??= run.workspace.watch(place.task);
    await scan;
  }

  async function write(change: () => Promise<void>): Promise<void> {
    await permit.whenHeld();
    if (writer) written ??= run.workspace.watchWrites(place.task);
    return change();
  }

  async function changed(): Promise<string[] | undefined> {
    if (ownsAllChanges) return (await run.workspace.diff()).map(({ path }) => path);
    if (!scan && !written) return undefined;
    const scanned = scan ? await (await scan)() : [];
    return [...new Set([...scanned, ...(written?.() ?? [])])].sort();
  }

  async function stepAside<T>(work: () => Promise<T>): Promise<T> {
    const changedSoFar = writer ? await changed() : undefined;
    if (changedSoFar?.length) run.journal.emit({ type: "files_changed", ...place, changed: changedSoFar });
    return permit.stepAside(deadline, work);
  }

  async function start(command: string | string[], options?: ExecOptions, key?: string): Promise<ExecResult> {
    if (writer) await watchAllFiles();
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

  /** With `--no-sandbox`, a writer's commands are its work, and a task that only runs commands comes after the review. */
  function needsReview(options: ExecOptions | undefined, isTypesOwn: boolean): boolean {
    const { hasWriter, sandbox, noCommands } = run.host;
    if (!hasWriter) return false;
    if (sandbox || noCommands) return options?.sandbox === false;
    return !added && (options?.sandbox === false || (isTypesOwn && !writer));
  }

  async function exec(command: string | string[], options?: ExecOptions, key?: string): Promise<ExecResult> {
    const runCommand = () => start(command, options, key);
    if (!needsReview(options, key !== undefined)) {
      if (writer) await permit.whenHeld();
      return runCommand();
    }
    if (!added) return stepAside(() => runAfterReview(flow, deadline, runCommand));
    await refuseUnlessReviewed(flow);
    return runCommand();
  }

  return {
    workspace: {
      ...files,
      write: (path, content) => write(() => files.write(path, content)),
      update: (path, change) => write(() => files.update(path, change)),
    },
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
    watchAllFiles,
    changed,
    stepAside,
    takeSeen() {
      const taken = newlySeen;
      newlySeen = [];
      return taken.length ? Object.fromEntries(taken) : undefined;
    },
    commandsGone: () => Promise.allSettled(commands),
  };
}
