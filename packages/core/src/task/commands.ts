// The places where a command can run.

import type { ExecOptions, ExecResult } from "@wavework/sdk";
import type { Checkout } from "../checkout/checkout.ts";
import type { Checkouts } from "../checkout/checkouts.ts";
import type { Runner } from "../sandbox/run-process.ts";
import { withVariables } from "../sandbox/variables.ts";
import { unlessDiskFills } from "../workspace/full-disk.ts";
import type { Run } from "./run.ts";

export interface Command {
  command: string | string[];
  options: ExecOptions;
  signal: AbortSignal;
}

/** In the user's own folder, with no sandbox. No file of a model's may be there that has not passed its review. */
export function execInWorkspace(run: Run, { command, options, signal }: Command, runner?: Runner): Promise<ExecResult> {
  const { host, journal, workspace, control } = run;
  if (host.forbidsCommands) throw new Error(host.forbidsCommands);
  journal.flush();
  return unlessDiskFills(control, workspace.root, workspace.exec(command, options, signal, runner));
}

/** With no sandbox, where the run's changes land. One that only `--no-sandbox` lets out keeps `sandbox.env`. */
export function execWhereLanded(run: Run, command: Command): Promise<ExecResult> {
  const { whereLanded, commandEnv } = run.checkouts as Checkouts;
  const options = command.options.sandbox === false ? command.options : withVariables(command.options, commandEnv);
  return whereLanded((runner) => execInWorkspace(run, { ...command, options }, runner));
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
export const isUnconfined = ({ host }: Run): boolean => !host.sandbox && !host.noCommands && !host.isTrial;
