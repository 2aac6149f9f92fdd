// An attempt's use of files and commands. The guards are here, so they hold for every subagent type and tool.

import type { Exec, ExecOptions, ExecResult, Workspace } from "@wavework/sdk";
import type { Deadline } from "../control/deadline.ts";
import { createMutex, type Mutex } from "../control/mutex.ts";
import type { Assignment } from "./assignment.ts";
import { runsInCheckout } from "./checkout.ts";
import { type Command, execInCheckout, execInWorkspace, execWhereLanded, isUnconfined } from "./commands.ts";

export interface Access {
  workspace: Omit<Workspace, "diff">;
  /** For tools, whose results the tool loop stores. */
  exec: Exec;
  /** For the subagent type itself. A resumed attempt gets the result back, by `key`, and doesn't run the command again. */
  execOnce(key: string, command: string | string[], options: ExecOptions): Promise<ExecResult>;
  /** Journals the checkout's files, after anything that may have changed them. */
  save(): Promise<void>;
  /** Waits until the run's changes, this unit's among them, have passed their review. */
  requireApproved(): Promise<void>;
  /** Runs a nested spec, which sees the unit's changes so far. */
  aroundSpec<T>(nested: () => Promise<T>): Promise<T>;
  /** The hashes of the files that the attempt has read or written since this was last called. */
  takeSeen(): Record<string, string> | undefined;
  commandsGone(): Promise<unknown>;
}

const NOT_IN_REVIEW =
  "a command cannot leave the sandbox here, because the changes are not yet approved: run it in a task that follows the writers";

export function openAccess(assignment: Assignment, deadline: Deadline): Access {
  const { unit, step, place, attempt, equipment, permit, site, hasPassedGate } = assignment;
  const { flow, failure } = unit.job;
  const { run } = flow;
  const { writer } = equipment;
  const { signal } = deadline;
  const seen = new Map(attempt.saw && Object.entries(attempt.saw));
  let newlySeen: [string, string][] = [];
  const commands: Promise<unknown>[] = [];
  /** Its changes to its checkout take turns, so that a review overtakes none of them. */
  let changing: Mutex | undefined;

  const files = (site?.files ?? run.workspace).visit({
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

  function takeSeen(): Record<string, string> | undefined {
    const taken = newlySeen;
    newlySeen = [];
    return taken.length ? Object.fromEntries(taken) : undefined;
  }

  const save = async () => site?.save(takeSeen());

  function inTurn<T>(change: () => Promise<T>): Promise<T> {
    changing ??= createMutex();
    return changing(change);
  }

  const saved = <T>(change: () => Promise<T>) =>
    inTurn(async () => {
      const result = await change();
      await save();
      return result;
    });

  const throughGate = (gate: () => Promise<void>) =>
    inTurn(() => permit.stepAside(deadline, async () => site?.throughGate(gate)));

  async function inWorkspace(command: Command): Promise<ExecResult> {
    const running = () => execInWorkspace(run, command);
    return run.checkouts ? run.checkouts.inWorkspace(running) : running();
  }

  /** `isTypesOwn` is false for a tool's command. */
  async function start(command: Command, isTypesOwn: boolean): Promise<ExecResult> {
    if (!site || !(writer || runsInCheckout(unit.job, step))) return inWorkspace(command);
    const isUsersOwn = isTypesOwn && !writer;
    // With --no-sandbox a writer's commands are still its work, but nothing confines the user's own.
    const leaves = command.options.sandbox === false || (isUsersOwn && isUnconfined(run));
    if (!leaves || (flow.isInReview && isUnconfined(run))) {
      return saved(async () => {
        if (isUsersOwn) await site.keepCommandsChanges();
        return execInCheckout(run, await site.checkout(), command, isUsersOwn);
      });
    }
    if (flow.isInReview) throw new Error(NOT_IN_REVIEW);
    if (!hasPassedGate && failure === undefined) await throughGate(() => run.review.requireLanded(unit));
    run.control.proceed();
    return execWhereLanded(run, command);
  }

  async function exec(command: string | string[], options: ExecOptions = {}, key?: string): Promise<ExecResult> {
    const running = start({ command, options, signal }, key !== undefined);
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
    workspace: {
      ...files,
      write: (path, content) => saved(() => files.write(path, content)),
      update: (path, change) => saved(() => files.update(path, change)),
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
    save: () => inTurn(save),
    async requireApproved() {
      // A fix is part of the review, so it cannot wait for it.
      if (site && !flow.isInReview) await throughGate(() => run.review.requireApproved(unit));
    },
    async aroundSpec(nested) {
      if (site && writer) await throughGate(async () => {});
      const result = await permit.stepAside(deadline, nested);
      if (site && writer) await throughGate(async () => {});
      return result;
    },
    takeSeen,
    commandsGone: () => Promise.allSettled(commands),
  };
}
