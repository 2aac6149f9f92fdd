import { Halted } from "./control.ts";

/** `--fail-fast`: once a task has failed, work under way may finish and nothing new is started. */
export interface FailFast {
  readonly enabled: boolean;
  /** Why nothing new is started, once that is so. */
  readonly reason?: string;
  noteFailure(task: string): void;
  /** Throws if nothing new may be started. */
  proceed(): void;
}

export function createFailFast(enabled: boolean): FailFast {
  const failFast = {
    enabled,
    reason: undefined as string | undefined,
    noteFailure(task: string) {
      if (enabled) failFast.reason ??= `not started, because ${task} failed`;
    },
    proceed() {
      if (failFast.reason) throw new Halted("failed", failFast.reason);
    },
  };
  return failFast;
}
