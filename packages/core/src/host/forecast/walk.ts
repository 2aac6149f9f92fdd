// Goes through a spec as a run would in which nothing fails, and counts the model calls.

import type { Json } from "@wavework/sdk";
import { MOST_NESTED_TASKS } from "../../compile/check-nested-size.ts";
import { type Program, specRunBy } from "../../graph/program.ts";
import { asText } from "../../graph/render.ts";
import type { Scope, Step, Task } from "../../graph/task.ts";
import { callsModel, isCommand, isModelWork, runsSpec, surelyWrites, traitsOf } from "../../graph/traits.ts";
import { toWaves } from "../../graph/waves.ts";
import { DEFAULT_TYPE } from "../../spec/defaults.ts";
import { isMap } from "../../spec/values.ts";
import { handedNeeds } from "../../task/brief.ts";
import { finalTasks } from "../../task/flow.ts";
import { noteRequest } from "./cache-advice.ts";
import { addCalls, type Forecast, leaveOpen } from "./forecast.ts";
import { countChoice, countJudging, countSupervising, submissionChars } from "./judging.ts";
import { itemsOf, statusAhead } from "./units.ts";
import {
  knownInputs,
  knownParts,
  knownText,
  knownValue,
  REPORT_TOKENS,
  tokensIn,
  UNKNOWN,
  UNSIZED,
} from "./unknown.ts";

/** One spec at work. */
interface Walk {
  forecast: Forecast;
  program: Program;
  /** Starts its tasks' names. It is the same for every item of the task that runs the spec. */
  prefix: string;
  scope: Scope;
  ended: Map<string, ReturnType<Scope["task"]>>;
}

const DONE = { status: "done", output: UNKNOWN } as const;

/** Returns the spec's result, as far as it is known. */
export async function walkSpec(
  forecast: Forecast,
  program: Program,
  inputs: Scope["inputs"],
  prefix = "",
): Promise<Json> {
  const { graph, limits, schedule, supervisor, afterwards } = program;
  const ended: Walk["ended"] = new Map();
  const walk: Walk = { forecast, program, prefix, ended, scope: { inputs, task: (id) => ended.get(id) ?? DONE } };
  forecast.reviewsAlways ||= program.review === "always";

  const waves = toWaves(graph, limits.wave_size).map((ids) => ids.flatMap((id) => graph.tasks.get(id) ?? []));
  for (const tasks of waves) await walkWave(walk, tasks, { together: schedule === "waves", supervised: !!supervisor });
  countSupervising(forecast, program, prefix && ` of ${prefix.slice(0, -1)}`);

  const result = resultOf(walk);
  const last = { ...walk, scope: { ...walk.scope, previous: result } };
  for (const task of afterwards) await walkWave(last, [task], { together: true, supervised: false });
  return result;
}

function resultOf({ program, scope }: Walk): Json {
  if (program.output) return knownText(program.output, scope);
  if (program.supervisor) return UNKNOWN;
  const outputs = finalTasks(program).map((id) => [id, scope.task(id).output] as const);
  return outputs.length === 1 ? (outputs[0]?.[1] ?? UNKNOWN) : Object.fromEntries(outputs);
}

/** `together` says that one judge sees the whole wave. */
async function walkWave(walk: Walk, tasks: Task[], how: { together: boolean; supervised: boolean }): Promise<void> {
  const { forecast, program } = walk;
  // Every task's list is made before any of the wave works.
  const opened: [Task, Scope[] | undefined][] = [];
  for (const task of tasks) {
    const status = statusAhead(forecast, task, walk.prefix + task.id, walk.scope);
    walk.ended.set(task.id, { status, output: status === "skipped" ? "" : UNKNOWN });
    if (status !== "skipped") opened.push([task, await unitsOf(walk, task)]);
  }
  const submissions: number[][] = [];
  for (const [task, units] of opened) {
    await walkTask(walk, task, units);
    const last = task.steps.at(-1);
    const isJudged = task.doneWhen || (how.supervised && last && isModelWork(program.registry, last.specialist));
    if (isJudged && units) submissions.push(units.map((scope) => submissionChars(program, task, scope)));
  }
  for (const barrier of how.together ? [submissions.flat()] : submissions) countJudging(forecast, program, barrier);
}

async function unitsOf(
  { forecast, program, prefix, scope }: Walk,
  { id, items, chunk }: Task,
): Promise<Scope[] | undefined> {
  if (!items) return [scope];
  const { readRecords } = program;
  return (await itemsOf(forecast, { items, chunk, readRecords }, prefix + id, scope))?.map((item) => ({
    ...scope,
    item,
  }));
}

/** `units` is absent for a list that only the run can tell. */
async function walkTask(walk: Walk, task: Task, units: Scope[] | undefined): Promise<void> {
  const { forecast, program, prefix } = walk;
  if (!units) return walkUnlisted(walk, task);
  const outputs: Json[] = [];
  for (const unit of units) {
    let scope = unit;
    for (const step of task.steps) scope = { ...scope, previous: await walkStep(walk, task, step, scope) };
    outputs.push(scope.previous ?? UNKNOWN);
    if (task.save) forecast.files.willSave(task.keep ? keptPath(task, walk.scope) : knownText(task.save, unit));
  }
  if (task.keep) countChoice(forecast, program, task, prefix + task.id, units.length);
  const output = task.keep ? UNKNOWN : task.items ? outputs : (outputs[0] ?? UNKNOWN);
  walk.ended.set(task.id, { ...walk.scope.task(task.id), output });
}

const keptPath = ({ save = [] }: Task, scope: Scope): string => knownText(save, { ...scope, item: UNKNOWN });

/** None of its calls is counted, but it may change files, and its prompts may be badly ordered. */
function walkUnlisted(walk: Walk, task: Task): void {
  const { forecast, program } = walk;
  const scope = { ...walk.scope, item: UNKNOWN };
  for (const step of task.steps) {
    if (task.save || runsSpec(program.registry, step.specialist) || mayChangeFiles(program, step))
      forecast.files.mayChange = true;
    if (callsModel(program.registry, step.specialist)) requestOf(walk, task, step, scope);
  }
}

const mayChangeFiles = ({ registry }: Program, { specialist }: Step): boolean =>
  surelyWrites(registry, specialist) || isCommand(registry, specialist);

/** Returns the step's output, as far as it is known. */
async function walkStep(walk: Walk, task: Task, step: Step, scope: Scope): Promise<Json> {
  const { forecast, program } = walk;
  const { registry } = program;
  const { specialist } = step;
  const name = walk.prefix + task.id;
  if (runsSpec(registry, specialist)) return walkNested(walk, name, step, scope);

  forecast.hasWriter ||= surelyWrites(registry, specialist);
  forecast.files.mayChange ||= mayChangeFiles(program, step);
  if (callsModel(registry, specialist)) {
    const request = requestOf(walk, task, step, scope);
    const handed = handedNeeds(task, step);
    const attached = step.attach ? await forecast.attachments.tokensOf(name, program, step, scope) : 0;
    addCalls(forecast, program, step.tier, tokensIn(request) + handed.length * REPORT_TOKENS + attached);
    const given = [request, ...handed.map((id) => asText(scope.task(id).output))];
    if (given.some((text) => text.includes(UNSIZED))) forecast.unsized.add(name);
  }
  const isPlain = traitsOf(registry, specialist).uses !== undefined && !isModelWork(registry, specialist);
  if (specialist.tools.some((tool) => registry.tools.get(tool)?.providerSearch))
    leaveOpen(forecast, "more", `${name} may search the web, and the cost leaves out its searches and their results`);
  else if (specialist.tools.length)
    leaveOpen(forecast, "more", `${name} has tools, and each round of them is another call`);
  else if (specialist.type !== DEFAULT_TYPE.task && !isPlain)
    leaveOpen(forecast, "more", `${name} is of the type "${specialist.type}", which decides its own calls`);
  return isCommand(registry, specialist) ? UNSIZED : UNKNOWN;
}

/** Returns a step's instructions and prompt, and notes their order. */
function requestOf(walk: Walk, task: Task, step: Step, scope: Scope): string {
  const { forecast, program, prefix } = walk;
  const { specialist, prompt } = step;
  const template = [traitsOf(program.registry, specialist).instructions ?? "", ...specialist.instructions, ...prompt];
  const parts = knownParts(template, scope);
  noteRequest(forecast.repeated, step, { program, name: prefix + task.id, flow: walk.ended, template, parts });
  return parts.join("");
}

async function walkNested({ forecast, program }: Walk, name: string, step: Step, scope: Scope): Promise<Json> {
  const nested = specRunBy(step, program);
  forecast.nestedTasks += nested?.graph.tasks.size ?? 0;
  if (!nested || forecast.nestedTasks > MOST_NESTED_TASKS) {
    const why = nested ? "its specs come to more tasks than one run can hold" : "only the run can tell its spec";
    leaveOpen(forecast, "more", `${name} is not counted: ${why}`);
    forecast.files.mayChange = true;
    return UNKNOWN;
  }
  const key = traitsOf(program.registry, step.specialist).runsSpec?.inputs;
  const options = knownValue(step.options, scope);
  const given = key !== undefined && isMap(options) ? options[key] : undefined;
  return walkSpec(forecast, nested, knownInputs(nested.inputs, given), `${name}/`);
}
