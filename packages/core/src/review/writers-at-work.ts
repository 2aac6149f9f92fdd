// A review in mid-run waits for the writers that have begun, so that it judges their work together.
import type { Unit } from "../task/flow.ts";
import type { WritersAtWork } from "../task/run.ts";

export function createWritersAtWork(): WritersAtWork & { allLeft(): Promise<void> } {
  const atWork = new Set<Unit>();
  const waiting: (() => void)[] = [];
  return {
    enter: (unit) => void atWork.add(unit),
    leave(unit) {
      if (atWork.delete(unit) && !atWork.size) for (const wake of waiting.splice(0)) wake();
    },
    allLeft: async () => (atWork.size ? new Promise((wake) => waiting.push(wake)) : undefined),
  };
}
