import { rmSync } from "node:fs";
import { join } from "node:path";
import type { ExecResult } from "@wavework/sdk";
import { writeAtomically } from "../files/atomic-write.ts";
import { withOwnCode } from "../files/locate.ts";
import type { WorkspaceOptions } from "../files/run-workspace.ts";
import { makeSandbox, type Sandbox } from "./make-sandbox.ts";
import { baselineFileOf } from "./recovery.ts";
import { type Launch, runProcess } from "./run-process.ts";
import { viewOf } from "./sandbox-view.ts";
import { surveyor } from "./survey.ts";
import { takeTurn } from "./take-turns.ts";
import { type Baseline, takeBaseline, undo } from "./undo.ts";

// For the watchdog, which imports this module by its address.
export { recover } from "./recovery.ts";

interface Prepared {
  baseline: Baseline;
  sandbox?: Sandbox;
}

/** Runs the commands of a run that has a writer: in the sandbox, undoing afterwards what it could not prevent. */
export function guardCommands(options: WorkspaceOptions, { folder, sandbox }: NonNullable<WorkspaceOptions["guard"]>) {
  const { root } = options;
  const survey = surveyor(root);
  const view = sandbox && viewOf(options, sandbox, folder);
  const baselineFile = baselineFileOf(folder);
  /** Commands that overlap share a baseline: one taken later could include an earlier command's forbidden change. */
  let current: { baseline: Baseline; commands: Set<{ undone: string[]; alone: boolean }> } | undefined;

  function prepare(): Prepared {
    const before = survey();
    const baseline =
      current?.baseline ?? takeBaseline(root, join(folder, "undone"), before, withOwnCode(options.sources), !!view);
    return { baseline, sandbox: view && makeSandbox(view(baseline.held, before.secret), options.env) };
  }

  async function runAndUndo({ baseline, sandbox }: Prepared, launch: Launch, signal: AbortSignal): Promise<ExecResult> {
    if (!current) {
      writeAtomically(baselineFile, JSON.stringify(baseline), 0o600);
      current = { baseline, commands: new Set() };
    }
    const { commands } = current;
    const command = { undone: [] as string[], alone: true };
    commands.add(command);
    if (commands.size > 1) for (const each of commands) each.alone = false;
    let result: ExecResult;
    try {
      result = await (sandbox ? sandbox.run(launch, signal) : runProcess(launch, signal));
      const undone = undo(baseline, survey);
      for (const each of commands) each.undone.push(...undone);
    } finally {
      commands.delete(command);
      if (commands.size === 0) {
        current = undefined;
        rmSync(baselineFile, { force: true });
      }
    }
    if (command.undone.length === 0) return result;
    const who = command.alone ? "this command" : "this command, or one that ran beside it,";
    const note = `wavework: ${who} changed what is protected (.git, .wavework, Wavework's config and the files it loaded): ${command.undone.join("; ")}\n`;
    return {
      ...result,
      code: result.code || Number(command.alone),
      stderr: result.stderr.replace(/[^\n]$/, "$&\n") + note,
    };
  }

  const script = "import(process.argv[1]).then((module) => module.recover(...process.argv.slice(2)))";
  return {
    run: (launch: Launch, signal: AbortSignal) =>
      takeTurn(root, prepare, (prepared) => runAndUndo(prepared, launch, signal), signal),
    /** The command that does the undoing if the runner cannot. The next run would load a config that was left. */
    recovery: [process.execPath, "-e", script, import.meta.url, root, folder],
  };
}
