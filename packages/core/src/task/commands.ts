import type { Exec } from "@wavework/sdk";
import type { Deadline } from "../control/deadline.ts";
import type { Flow } from "./flow.ts";
import type { Run } from "./run.ts";

/** Runs a command once the journal is on disk, unless the sandbox that it needs is missing. */
export function execIn({ host, journal, workspace }: Run, signal: AbortSignal): Exec {
  return async (command, options = {}) => {
    if (host.noCommands && options.sandbox !== false) throw new Error(host.noCommands);
    journal.flush();
    return workspace.exec(command, options, signal);
  };
}

/**
 * Runs a command that has no sandbox around it, and so may run no file that a writer changed and no review approved.
 * The caller must hold no slot and no lock, since the review needs both.
 */
export async function runAfterReview<T>(flow: Flow, deadline: Deadline, runCommand: () => Promise<T>): Promise<T> {
  const { review, slots, control, failFast } = flow.run;
  const release = await deadline.queued(review.requireApproved(flow));
  try {
    await deadline.queued(Promise.resolve(slots.take()));
    try {
      control.proceed();
      failFast.proceed();
      return await runCommand();
    } finally {
      slots.release();
    }
  } finally {
    release();
  }
}

/** For a command that is part of the review, and so cannot wait for it. */
export async function refuseUnlessReviewed(flow: Flow): Promise<void> {
  if (!(await flow.run.review.hasUnapprovedChanges(flow))) return;
  throw new Error(
    "a command cannot leave the sandbox here, because the changes are not yet approved: run it in a task that follows the writers",
  );
}
