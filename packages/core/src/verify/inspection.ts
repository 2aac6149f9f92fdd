import type { Json } from "@wavework/sdk";
import type { Flow } from "../task/flow.ts";

export interface FlowResult {
  /** Absent when the flow is done. */
  failure?: string;
  output?: Json;
  byTask?: boolean;
}

export interface Inspected {
  failure?: string;
  /** What a synthesis should know of the review. */
  review?: string;
  /** The result, if a fix has rewritten it. */
  revised?: Json;
  /** Returns why a synthesis is not accepted, if it is not. */
  checkSynthesis?(output: string): Promise<string | undefined>;
}

/** What stands between a flow's last task and its result. */
export type Inspection = (flow: Flow, result: FlowResult) => Promise<Inspected>;
