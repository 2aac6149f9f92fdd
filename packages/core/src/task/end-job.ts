import { messageOf } from "../diagnostics/diagnostic.ts";
import { render } from "../graph/render.ts";
import { labelOf, markOf } from "../journal/attempts.ts";
import { digest } from "../journal/digest.ts";
import type { EventOf } from "../journal/state.ts";
import { gist } from "../model/quote.ts";
import { isMap } from "../spec/values.ts";
import type { Flow, Job, Run, Settled, Unit } from "./flow.ts";

/** One short name for several stamps. */
export function joinStamps(stamps: (string | number | undefined)[]): string {
  const joined = stamps.join(",");
  return joined.length > 40 ? digest(joined) : joined;
}

export const stampOf = ({ units }: Job): string => joinStamps(units.map(({ latest }) => markOf(latest?.attempt)));

export const isSettled = ({ status }: Unit): boolean => status !== "open" && status !== "reported";

function noteFailure(run: Run, label: string): void {
  if (run.failFast) run.draining ??= `not started, because ${label} failed`;
}

export function failUnit(unit: Unit, reason: string): void {
  unit.status = "failed";
  unit.reason = reason;
  noteFailure(unit.job.flow.run, labelOf(unit.ref));
}

/** Marks a verified unit done, once its output is saved. */
export async function passUnit(unit: Unit): Promise<void> {
  const { task, flow } = unit.job;
  unit.status = "done";
  if (!task.save || !unit.latest) return;
  const { place, attempt } = unit.latest;
  const { workspace, journal } = flow.run;
  try {
    const path = render(task.save, unit.scope);
    const files = workspace.visit({ task: place.task, writer: false, seen: new Map() });
    if (attempt.saved === path && (await files.exists(path))) return;
    const { output } = attempt;
    await workspace.save(path, typeof output === "string" ? output : `${JSON.stringify(output, null, 2)}\n`);
    journal.emit({ type: "saved", ...place, path });
  } catch (error) {
    failUnit(unit, `its output could not be saved: ${messageOf(error)}`);
  }
}

/** A file's path, or a short item itself. */
function itemName({ scope: { item } }: Unit): string {
  const name = isMap(item) ? item.path : item;
  return typeof name === "string" && name.length <= 100 ? ` (${gist(name, 100)})` : "";
}

/** Gives a task its status, once every one of its units has one. */
export function endJobIfSettled(job: Job): void {
  const { flow, task, units } = job;
  if (job.ended || !units.every(isSettled)) return;
  job.ended = true;
  const failed = units.filter(({ status }) => status === "failed");
  const decisive = units.find(({ status }) => status === "pending") ?? failed[0];
  const status = decisive?.status === "pending" ? "pending" : decisive ? "failed" : "done";
  const reason =
    task.items && status === "failed" && decisive
      ? `${failed.length} of ${units.length} items failed; ${labelOf(decisive.ref)}${itemName(decisive)}: ${decisive.reason}`
      : decisive?.reason;
  const stamp = status === "done" ? stampOf(job) : status + stampOf(job);
  endTask(
    flow,
    task.id,
    { status, reason, output: "", stamp, failure: job.failure },
    {
      steps: task.steps.length === 1 ? undefined : task.steps.length,
      kept: (status === "done" && !job.worked && units.length > 0) || undefined,
      failedItems: task.items && failed.length ? failed.map(({ ref }) => ref.item ?? 0) : undefined,
    },
  );
}

export function endTask(
  flow: Flow,
  id: string,
  settled: Settled,
  details: Pick<EventOf<"task_ended">, "steps" | "kept" | "failedItems">,
): void {
  const { run } = flow;
  const task = flow.scope + id;
  run.journal.emit({ type: "task_ended", task, status: settled.status, reason: settled.reason, ...details });
  const output = run.journal.state.tasks.get(task)?.output;
  if (output !== undefined) settled.output = output;
  if (settled.status === "failed") {
    settled.failure = id;
    noteFailure(run, task);
  }
  flow.settled.set(id, settled);
}
