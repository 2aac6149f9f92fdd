import type { Json, RunStatus, TaskStatus } from "@wavework/sdk";
import type { RunState, Usage } from "./state.ts";
import { sumUsage } from "./usage.ts";

export interface TaskResult {
  status: TaskStatus | "running";
  reason: string | null;
  output: Json;
  attempts: number;
  usage: Usage;
}

/** What `--json` prints, and what `run` gives a program. */
export interface RunResult {
  run: string;
  /** `running` only when shown while it runs. */
  status: RunStatus | "running";
  reason: string | null;
  output: Json;
  waves: string[][];
  distillates: string[];
  tasks: Record<string, TaskResult>;
  usage: Usage;
  /** The part of `usage` that went on planning, barriers, judging and synthesis. */
  supervision: Usage;
  /** The replies came from a file, not from a model. */
  scripted: boolean;
}

export const waveKey = (ids: string[]): string => ids.join(" ");

function distillatesOf(state: RunState, scope = ""): string[] {
  if (!state.barriers.size) return [];
  return (state.flows.get(scope)?.waves ?? []).flatMap((ids) => state.barriers.get(waveKey(ids))?.distillate ?? []);
}

export function resultOf(state: RunState): RunResult {
  const tasks = [...state.tasks.values()].map(({ id, status, reason = null, output, attempts, usage }) => [
    id,
    { status, reason, output: output ?? (status === "skipped" ? "" : null), attempts, usage },
  ]);
  return {
    run: state.run,
    status: state.status,
    reason: state.reason ?? null,
    output: state.output ?? null,
    waves: state.flows.get("")?.waves ?? [],
    distillates: distillatesOf(state),
    tasks: Object.fromEntries(tasks),
    usage: state.usage,
    supervision: sumUsage(state.usageByRole.values()),
    scripted: state.options.replies !== undefined,
  };
}
