import { messageOf } from "../diagnostics/diagnostic.ts";
import type { RunWorkspace } from "../workspace/run-workspace.ts";
import { storeDiff } from "../workspace/stored-diff.ts";

const DELAY_MS = 2000;

/** Keeps a run's stored patch up to date. Only the run knows all its secrets, so only it can redact one for reports. */
export function keepDiff(
  workspace: RunWorkspace,
  folder: string,
  redact: (text: string) => string,
  warn: (text: string) => void,
) {
  let timer: NodeJS.Timeout | undefined;
  let storing = Promise.resolve();

  function store(): Promise<void> {
    clearTimeout(timer);
    timer = undefined;
    storing = storing
      .then(async () => storeDiff(folder, await workspace.diff(), redact))
      .catch((error) => warn(`the run's diff could not be stored: ${messageOf(error)}`));
    return storing;
  }

  return {
    soon() {
      timer ??= setTimeout(store, DELAY_MS).unref();
    },
    finish: store,
  };
}
