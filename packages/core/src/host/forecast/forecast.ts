import type { Program } from "../../graph/program.ts";
import type { Step } from "../../graph/task.ts";
import type { AttachmentsAhead } from "./attachments.ts";
import type { Repeated } from "./cache-advice.ts";
import type { FilesAhead } from "./files-ahead.ts";

/** Something that only the run can tell, and which way it may move the number of calls. */
export interface OpenQuestion {
  calls: "more" | "fewer" | "either";
  reason: string;
}

/** What a walk through a spec, and those nested in it, gathers. */
export interface Forecast {
  /** By spec, and then by tier, since a nested spec may give a tier another model. */
  calls: Map<Program, Map<string, { count: number; inputTokens: number }>>;
  /** By reason. */
  open: Map<string, OpenQuestion>;
  /** Says of each `for_each` that finds no file which pattern it has. */
  unmatched: Set<string>;
  /** The tasks that are given a command's output. */
  unsized: Set<string>;
  repeated: Map<Step, Repeated>;
  files: FilesAhead;
  attachments: AttachmentsAhead;
  hasWriter: boolean;
  reviewsAlways: boolean;
  /** How many tasks of nested specs have been walked. */
  nestedTasks: number;
}

export function addCalls({ calls }: Forecast, program: Program, tier: string, inputTokens: number, count = 1): void {
  const byTier = calls.get(program) ?? new Map();
  const sum = byTier.get(tier) ?? { count: 0, inputTokens: 0 };
  calls.set(program, byTier.set(tier, { count: sum.count + count, inputTokens: sum.inputTokens + inputTokens }));
}

export function leaveOpen({ open }: Forecast, calls: OpenQuestion["calls"], reason: string): void {
  open.set(reason, { calls, reason });
}
