import { setMaxListeners } from "node:events";
import { allowedEnvironment, type ExecOptions, type ExecResult, startWatchdog } from "@wavework/sdk";
import type { WorkspaceOptions } from "../files/workspace-options.ts";
import { type Launch, type Runner, runProcess } from "./run-process.ts";
import { findBash, shellArguments } from "./shell.ts";

export type Commands = Awaited<ReturnType<typeof openCommands>>;

export async function openCommands(options: WorkspaceOptions) {
  const { root } = options;
  const allowed = allowedEnvironment(options.env);
  const watchdog = await startWatchdog();
  const running = new Map<AbortController, Promise<unknown>>();

  async function run(
    command: string | string[],
    given: ExecOptions,
    signal: AbortSignal,
    runner: Runner,
  ): Promise<ExecResult> {
    let group: number | undefined;
    const launch: Launch = {
      argv: typeof command === "string" ? shellArguments(command, findBash(options), given) : command,
      cwd: root,
      env: { ...allowed, ...given.env },
      stdin: given.stdin,
      timeoutMs: given.timeoutMs,
      onStart(started) {
        group = started;
        watchdog.add(started);
      },
    };
    try {
      return await runner(launch, signal);
    } finally {
      if (group !== undefined) watchdog.delete(group);
    }
  }

  return {
    /** By default the command runs in the workspace itself, with no sandbox. */
    async exec(
      command: string | string[],
      given: ExecOptions,
      signal: AbortSignal,
      runner: Runner = runProcess,
    ): Promise<ExecResult> {
      signal.throwIfAborted();
      const ending = new AbortController();
      const abort = () => ending.abort(signal.reason);
      setMaxListeners(0, signal);
      signal.addEventListener("abort", abort);
      const ran = run(command, given, ending.signal, runner).finally(() => {
        signal.removeEventListener("abort", abort);
        running.delete(ending);
      });
      running.set(ending, ran);
      const result = await ran;
      signal.throwIfAborted();
      return result;
    },

    /** Ends any command that its caller has left running. */
    async close(): Promise<void> {
      for (const ending of running.keys()) ending.abort();
      await Promise.allSettled(running.values());
      watchdog.close();
    },
  };
}
