import { withDependants } from "../graph/relatives.ts";
import { remainingPaths } from "../graph/waves.ts";
import type { Flow, Job } from "../task/flow.ts";
import { targetOf } from "../task/objection.ts";
import { openJob } from "../task/open-job.ts";
import { complete } from "./complete.ts";
import { beginRounds, isObjecting } from "./rounds.ts";

/** Starts each task as soon as all that it waits for is verified, the longest remaining path first. */
export function runEagerly(flow: Flow): Promise<void> {
  const { tasks, dependants } = flow.graph;
  const paths = remainingPaths(flow.graph);
  const waiting = new Map([...tasks.values()].map(({ id, dependencies }) => [id, dependencies.length]));
  const underWay = new Set<string>();
  /** The jobs that wait to send work back, and the tasks that would then run again. None of those starts meanwhile. */
  const objecting: Job[] = [];
  const held = new Set<string>();
  const finished = new Set<string>();

  const adjustWaiting = (id: string, by: number) => {
    for (const other of dependants(id)) waiting.set(other, (waiting.get(other) ?? 0) + by);
  };

  /** Begins the rounds once all that they would run again has come to rest. Returns those tasks. */
  function tasksOfRounds(): string[] {
    if (!objecting.length || [...underWay].some((id) => held.has(id))) return [];
    held.clear();
    const again = [...beginRounds(flow, objecting.splice(0))];
    for (const id of again) if (finished.delete(id)) adjustWaiting(id, 1);
    return again;
  }

  return new Promise((resolve, reject) => {
    async function work(id: string): Promise<void> {
      const task = tasks.get(id);
      const job = task && (await openJob(flow, task, paths.get(id)));
      if (job) await complete(flow, [job]);
      underWay.delete(id);
      if (job && isObjecting(job)) {
        objecting.push(job);
        for (const each of withDependants(flow.graph, targetOf(job))) held.add(each);
      } else {
        finished.add(id);
        adjustWaiting(id, -1);
      }
      const again = tasksOfRounds();
      startReady(again.length ? [...new Set([...again, ...dependants(id)])] : dependants(id));
    }

    function startReady(candidates: readonly string[]): void {
      const ready = candidates.filter((id) => waiting.get(id) === 0 && !held.has(id));
      for (const id of ready) underWay.add(id);
      for (const id of ready.sort((a, b) => (paths.get(b) ?? 0) - (paths.get(a) ?? 0))) work(id).catch(reject);
      if (!underWay.size) resolve();
    }

    startReady([...tasks.keys()]);
  });
}
