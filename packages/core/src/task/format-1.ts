import { stringifyJson } from "@wavework/sdk";
import { Failure } from "../control/control.ts";
import { MARKER } from "../secrets/redactor.ts";
import type { Unit } from "./flow.ts";

/**
 * Format 1 stored the marker in a value's place, with no way back to the value. Throws if `text`, on its way to a
 * file or a command, has such a marker.
 */
export function checkNotLostInFormat1({ job: { flow, task } }: Unit, text: string): void {
  if (!flow.run.journal.state.redactedInFormat1 || !text.includes(MARKER)) return;
  const isWritten = task.steps.some(({ prompt, options }) => stringifyJson([prompt, options]).includes(MARKER));
  if (isWritten) return;
  throw new Failure(
    `it would get ${MARKER} in place of a value that Wavework 0.1.0 did not store. Start a new run, which keeps it`,
    { final: true },
  );
}
