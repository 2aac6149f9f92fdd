import { normalize } from "node:path";
import type { TaskStatus } from "@wavework/sdk";
import { messageOf } from "../diagnostics/diagnostic.ts";
import { itemName } from "../graph/items.ts";
import { asText, render } from "../graph/render.ts";
import type { ItemSource, Scope, Task } from "../graph/task.ts";
import { gist } from "../text/quote.ts";
import { mayFailWhole } from "./allowance.ts";
import { endTask, joinVersions } from "./end-job.ts";
import { VALUE_CHARS } from "./failed-items.ts";
import { type Flow, type Job, scopeOf, settledFor, type Unit } from "./flow.ts";
import { listItems } from "./list-items.ts";
import { pairUp } from "./pairs.ts";

/** Makes a task whose dependencies have settled ready to work, or else ends it as skipped, pending or failed. */
export async function openJob(flow: Flow, task: Task, priority = 0): Promise<Job | undefined> {
  const scope = scopeOf(flow, task.id);
  const upstream = task.dependencies.map((id) => ({ id, settled: settledFor(flow, id, task.id) }));
  const isUnresolved = (id?: string) => id && !task.replaces?.includes(id) && settledFor(flow, id)?.status !== "done";
  const failure = upstream.map(({ settled }) => settled?.failure).find(isUnresolved);
  const end = (status: TaskStatus, reason?: string) => {
    const allowed = (status === "failed" && mayFailWhole(task)) || undefined;
    return void endTask(flow, task.id, { status, reason, output: "", version: status, failure, allowed }, { steps: 0 });
  };

  if (failure && !task.condition?.decidesStatus) return end("skipped", `${failure} failed`);
  const open = upstream.find(({ settled }) => !settled || settled.status === "pending");
  if (open) return end("pending", `it waits for ${open.id}`);
  const needed = task.follows ? upstream.filter(({ id }) => id !== task.follows) : upstream;
  const allSkipped = needed.length > 0 && needed.every(({ settled }) => settled?.status === "skipped");
  if (allSkipped && !task.condition?.decidesStatus) return end("skipped", "every task that it depends on was skipped");

  const after = flow.after + joinVersions(upstream.map(({ settled }) => settled?.version));
  const job: Job = { flow, task, id: flow.prefix + task.id, units: [], after, priority, failure };
  try {
    if (task.condition && !task.condition.holds(scope, failure !== undefined)) {
      return end("skipped", `its condition is false: ${task.condition.source}`);
    }
    job.units = task.items
      ? await itemUnits(job, task.items, scope)
      : [{ job, ref: { task: job.id }, scope, status: "open" }];
    if (task.items) pairUp(job);
    flow.run.review.track(job);
    return job;
  } catch (error) {
    return end("failed", messageOf(error));
  }
}

async function itemUnits(job: Job, source: ItemSource, scope: Scope): Promise<Unit[]> {
  const { items, files, rows } = await listItems(job, source, scope);
  if (job.task.keep && !items.length) throw new Error("it has no item to keep");
  const units = items.map(
    (item, index): Unit => ({ job, ref: { task: job.id, item: index }, scope: { ...scope, item }, status: "open" }),
  );

  const { save } = job.task;
  const paths = new Set<string>();
  for (const unit of save && !job.task.keep ? units : []) {
    const path = normalize(render(save ?? [], unit.scope));
    if (paths.has(path))
      throw new Error(`more than one item would be saved to ${path}: give save a part that differs by {item}`);
    paths.add(path);
  }
  const listing = (files || rows) && { after: job.after, files: files ?? [], rows };
  const { journal, redactor } = job.flow.run;
  const names = items.map((item) => itemName(job.task, item));
  const values = names.map((name) => gist(redactor.redact(asText(name)), VALUE_CHARS));
  journal.emit({
    type: "items_listed",
    task: job.id,
    items: names.map((name) => journal.digest(name)),
    values,
    listing,
  });
  return units;
}
