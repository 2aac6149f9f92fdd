import type { Awaitable, Json, JsonSchema } from "./json.ts";
import type { Capability, TextKind } from "./traits.ts";
import type { WorkContext } from "./workspace.ts";

export interface CheckContext extends WorkContext {
  /** The report under test, as text. */
  report: string;
  /** The same report as a value. It differs from `report` when the task has a schema. */
  output: Json;
}

/** A deterministic test of a report, written `- NAME: INPUT` under `check`. Only `pass: true` is a pass. */
export interface Check<Input = never> {
  description: string;
  input?: JsonSchema;
  uses?: Capability[];
  /** What its input means, when that is text. */
  textKind?: TextKind;
  /** It has nothing to test but the report. As a spec's own check, it then waits until the run has its result. */
  needsReport?: boolean;
  run(input: Input, context: CheckContext): Awaitable<{ pass: boolean; reason?: string }>;
}
