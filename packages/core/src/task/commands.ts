// The two places where a command can run.
import type { ExecOptions, ExecResult } from "@wavework/sdk";
import type { Checkout } from "../checkout/checkout.ts";
import { unlessDiskFills } from "../workspace/full-disk.ts";
import type { Run } from "./run.ts";

export interface Command {
  command: string | string[];
  options: ExecOptions;
  signal: AbortSignal;
}

/** In the user's own folder, with no sandbox. No file of a model's may be there that has not passed its review. */
export function execInWorkspace(run: Run, { command, options, signal }: Command): Promise<ExecResult> {
  const { host, journal, workspace, control } = run;
  if (host.forbidsCommands) throw new Error(host.forbidsCommands);
  journal.flush();
  return unlessDiskFills(control, workspace.root, workspace.exec(command, options, signal));
}

/** In the sandbox, unless the run has `--no-sandbox`. */
export function execInCheckout(
  run: Run,
  checkout: Checkout,
  { command, options, signal }: Command,
  isUsersOwn = false,
): Promise<ExecResult> {
  if (run.host.noCommands) throw new Error(run.host.noCommands);
  run.journal.flush();
  return checkout.exec(command, options, signal, isUsersOwn);
}

/** Whether the run has `--no-sandbox`, so that the user's own commands after a writer must wait for the review. */
export const isUnconfined = ({ host }: Run): boolean => !host.sandbox && !host.noCommands;
