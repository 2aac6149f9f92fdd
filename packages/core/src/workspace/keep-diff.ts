import type { FileChange } from "@wavework/sdk";
import { messageOf } from "../diagnostics/diagnostic.ts";
import type { RunWorkspace } from "../files/run-workspace.ts";
import { storeDiff } from "./stored-diff.ts";

const DELAY_MS = 2000;

/** Keeps a run's stored patch up to date. Only the run knows all its secrets, so only it can redact one for reports. */
export function keepDiff(
  workspace: RunWorkspace,
  folder: string,
  redact: (text: string) => string,
  warn: (text: string) => void,
) {
  let timer: NodeJS.Timeout | undefined;
  let storing: Promise<FileChange[] | undefined> = Promise.resolve(undefined);

  function store(): Promise<FileChange[] | undefined> {
    clearTimeout(timer);
    timer = undefined;
    storing = storing
      .then(async () => {
        const changes = await workspace.diff();
        await storeDiff(folder, changes, redact);
        return changes;
      })
      .catch((error) => void warn(`the run's diff could not be stored: ${messageOf(error)}`));
    return storing;
  }

  return {
    soon() {
      timer ??= setTimeout(store, DELAY_MS).unref();
    },
    finish: store,
  };
}
