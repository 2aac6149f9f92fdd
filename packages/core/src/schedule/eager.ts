import { remainingPaths } from "../graph/waves.ts";
import type { Flow } from "../task/flow.ts";
import { openJob } from "../task/open-job.ts";
import { complete } from "./complete.ts";

/** Starts each task as soon as all that it waits for is verified, the longest remaining path first. */
export function runEagerly(flow: Flow): Promise<void> {
  const { tasks, dependants } = flow.graph;
  const paths = remainingPaths(flow.graph);
  const waiting = new Map([...tasks.values()].map(({ id, dependencies }) => [id, dependencies.length]));

  return new Promise((resolve, reject) => {
    let underWay = 0;

    async function work(id: string): Promise<void> {
      const task = tasks.get(id);
      const job = task && (await openJob(flow, task, paths.get(id)));
      if (job) await complete(flow, [job]);
      underWay--;
      for (const other of dependants(id)) waiting.set(other, (waiting.get(other) ?? 0) - 1);
      startReady(dependants(id));
    }

    function startReady(candidates: string[]): void {
      const ready = candidates.filter((id) => waiting.get(id) === 0);
      underWay += ready.length;
      for (const id of ready.sort((a, b) => (paths.get(b) ?? 0) - (paths.get(a) ?? 0))) work(id).catch(reject);
      if (!underWay) resolve();
    }

    startReady([...tasks.keys()]);
  });
}
