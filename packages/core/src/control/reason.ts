import { isSystemError, messageOf } from "../diagnostics/diagnostic.ts";
import { Failure, Halted } from "./control.ts";

/** For an error that is the spec's or the machine's doing, such as a placeholder with no value. A halt stays a halt. */
function toFailure(error: unknown): Failure | Halted {
  if (error instanceof Failure || error instanceof Halted) return error;
  return new Failure(messageOf(error), { final: true });
}

export function throwAsFailure(error: unknown): never {
  throw toFailure(error);
}

/** Why a task failed with this error. Anything but a `Failure` or the system's own error is a bug of ours. */
export function reasonFor(error: unknown): string {
  const isExpected = error instanceof Failure || isSystemError(error);
  return isExpected ? messageOf(error) : bugReport(error);
}

export const bugReport = (error: unknown): string =>
  `Wavework hit a bug of its own. Please report it.\n${(error instanceof Error && error.stack) || messageOf(error)}`;
