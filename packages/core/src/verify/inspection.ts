import type { Json } from "@wavework/sdk";
import type { Flow } from "../task/flow.ts";

export interface FlowResult {
  /** Absent when the flow is done. */
  failure?: string;
  output?: Json;
  byTask?: boolean;
}

/** What stands between a flow's last task and its result. */
export type Inspection = (
  flow: Flow,
  result: FlowResult,
) => Promise<{
  failure?: string;
  /** What a synthesis should know of it. */
  review?: string;
  /** A result that a fix has rewritten. */
  revised?: Json;
  /** Gives why a synthesis is not accepted, if it is not. */
  checkSynthesis?(output: string): Promise<string | undefined>;
}>;
