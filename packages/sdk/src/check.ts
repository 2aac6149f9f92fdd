import type { Awaitable, Json, JsonSchema } from "./json.ts";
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
  run(input: Input, context: CheckContext): Awaitable<{ pass: boolean; reason?: string }>;
}
