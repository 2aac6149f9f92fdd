import { statSync } from "node:fs";
import { dirname, isAbsolute, relative, resolve } from "node:path";
import type { Json, PlannedTask } from "@wavework/sdk";
import { Refusal, refuse } from "../diagnostics/diagnostic.ts";
import type { Program } from "../graph/program.ts";
import { writtenTasks } from "../graph/program.ts";
import { referenceText } from "../graph/render.ts";
import { traitsOf } from "../graph/traits.ts";
import type { RunState } from "../journal/state.ts";
import { editSpec } from "../spec/edit-spec.ts";
import { fileValuesIn } from "../spec/file-values.ts";
import type { Path } from "../spec/locate.ts";
import { shownPath } from "../spec/read-text.ts";
import { asList, asMap, isMap } from "../spec/values.ts";
import { readYaml } from "../spec/yaml.ts";
import { compilePlan } from "./compile-plan.ts";
import { escapePlaceholders } from "./placeholders.ts";

/** A shorter input, or a small number, is more likely to be in the planner's text by chance. */
const SHORTEST_INPUT = 3;

type Escape = (text: string) => string;

/** The plan that a run ended with, as a static spec to be kept in `folder`. */
export function freeze(program: Program, state: RunState, folder: string): string {
  const planned = fittingPlan(program, state);
  const ids = new Set([...writtenTasks(program), ...planned].map(({ id }) => id));
  const escapeText: Escape = (text) => escapePlaceholders(text, program.inputs, ids);
  const goal = (program.supervisor?.goal ?? [])
    .map((part) => (typeof part === "string" ? escapeText(part) : `{${referenceText(part)}}`))
    .join("");
  const inputs = Object.entries(state.inputs).filter(([name]) => Object.hasOwn(program.inputs, name));
  const spec = asMap(readYaml(program.text).value);
  const text = editSpec(program.file, program.text, {
    replace: movedPaths(spec, program, folder),
    keep: Object.keys(spec).filter((key) => key !== "goal" && key !== "supervisor"),
    moreTasks: planned.map((task) => frozen(task, goal, inputs, escapeText, takesPrompt(program, task))),
  });
  return `# The plan of run ${state.run}, frozen.\n${text}`;
}

/** The planned tasks to keep, which must still go with the spec: it may have been edited since the run. */
function fittingPlan(program: Program, state: RunState): PlannedTask[] {
  const { run, goal } = state;
  const plan = state.flows.get("")?.plan ?? [];
  if (goal === undefined) refuse(`the run ${run} has no plan to freeze`, "name a run of a spec with a `goal`");
  if (plan.length === 0) {
    const fix =
      state.status === "done"
        ? "its written tasks met the goal: remove `goal` to run them with no supervisor"
        : `\`wavework resume ${run}\` goes on with it`;
    refuse(`the supervisor of the run ${run} planned no task, so there is nothing to freeze`, fix);
  }
  const unfit = `the plan of the run ${run} no longer fits ${shownPath(program.file)}`;
  const fix = "undo that edit, or run the spec again";
  if (!program.supervisor) refuse(`${unfit}: the spec has no goal now`, fix);
  const tasks = tasksToKeep(plan, program, state).map((task) => ({ ...task, replaces: [] }));
  const { graph, diagnostics } = compilePlan(program, tasks);
  if (diagnostics.length > 0)
    throw new Refusal(diagnostics.map(({ message }) => ({ message: `${unfit}: ${message}`, fix })));
  return tasks.map((task) => ({
    ...task,
    specialist: graph.tasks.get(task.id)?.steps[0]?.specialist.name ?? task.specialist,
  }));
}

/** Leaves out the planned tasks that failed and were replaced, those that stood in for a written one, and those not needed. */
function tasksToKeep(plan: PlannedTask[], { graph }: Program, state: RunState): PlannedTask[] {
  const successor = new Map<string, string>();
  for (const { id, replaces } of plan) {
    const original = replaces.map((other) => successor.get(other) ?? other).find((other) => graph.tasks.has(other));
    if (original) successor.set(id, original);
    else for (const other of replaces) successor.set(other, id);
  }
  const replacementOf = (id: string): string => (successor.has(id) ? replacementOf(successor.get(id) ?? "") : id);
  return plan
    .filter(({ id }) => !successor.has(id) && !(state.status === "done" && state.tasks.get(id)?.status === "skipped"))
    .map((task) => ({ ...task, needs: [...new Set(task.needs.map(replacementOf))].filter((id) => id !== task.id) }));
}

function takesPrompt({ registry, specialists }: Program, { specialist }: PlannedTask): boolean {
  return traitsOf(registry, specialists.get(specialist) ?? { type: specialist }).prompt !== "ignored";
}

function frozen(
  { id, specialist, prompt, needs, done_when }: PlannedTask,
  goal: string,
  inputs: [string, Json][],
  escapeText: Escape,
  withPrompt: boolean,
): Json {
  const names = new Map<string, string>();
  for (const [name, value] of inputs) {
    const text = typeof value === "string" || typeof value === "number" ? String(value).trim() : "";
    if (text.length >= SHORTEST_INPUT) names.set(text, `{inputs.${name}}`);
  }
  const toTemplate = (text: string, previous?: string) => {
    const values = new Map([...names].filter(([value]) => text.includes(value)));
    if (previous) values.set("{previous}", `{tasks.${previous}.output}`);
    if (!values.size) return escapeText(text);
    const literals = [...values.keys()]
      .sort((a, b) => b.length - a.length)
      .map((value) => value.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
    const parts = text.split(new RegExp(`(?<![\\p{L}\\p{N}\\\\])(${literals.join("|")})(?![\\p{L}\\p{N}])`, "u"));
    return parts.map((part, index) => (index % 2 ? values.get(part) : escapeText(part))).join("");
  };
  const criteria = done_when.trim() && toTemplate(done_when);
  const own = toTemplate(prompt, needs.length === 1 ? needs[0] : undefined);
  return {
    id,
    specialist,
    ...(needs.length > 0 && { needs }),
    ...(withPrompt && {
      prompt: `The team's goal:\n${goal.trim()}\n\nYour own task is only this:\n${own}${criteria && `\n\nDone when: ${criteria}`}`,
    }),
    ...(criteria && { done_when: criteria }),
  };
}

/** Paths to plugins, agent files, included files and other specs are relative to the file that names them. */
function movedPaths(spec: Record<string, Json>, program: Program, to: string): [Path, string][] {
  const { plugins, specialists, tasks, then } = spec;
  const from = dirname(program.file);
  const moved: [Path, string][] = [];
  const move = (value: Json | undefined, ...path: Path) => {
    if (from === to || typeof value !== "string" || isAbsolute(value)) return;
    moved.push([path, relative(to, resolve(from, value)).replace(/^(?!\.\.\/)/, "./")]);
  };
  const moveNested = (entry: Json, name: Json | undefined, ...path: Path) => {
    const specialist = program.specialists.get(String(name));
    const option = specialist && traitsOf(program.registry, specialist).runsSpec?.path;
    if (option) move(asMap(asMap(entry).with)[option], ...path, "with", option);
  };
  for (const { file, path } of fileValuesIn(spec)) move(file, ...path, "file");
  for (const [index, entry] of asList(plugins).entries()) {
    const use = isMap(entry) ? entry.use : entry;
    // What is no file is a package.
    if (statSync(resolve(from, String(use)), { throwIfNoEntry: false })?.isFile()) move(use, "plugins", index, "use");
  }
  for (const [name, entry] of Object.entries(asMap(specialists))) {
    move(entry, "specialists", name);
    moveNested(entry, name, "specialists", name);
  }
  for (const [key, list] of Object.entries({ tasks, then })) {
    for (const [index, task] of asList(list).entries()) {
      const { specialist, chain } = asMap(task);
      moveNested(task, specialist, key, index);
      for (const [at, step] of asList(chain).entries())
        moveNested(step, asMap(step).specialist ?? specialist, key, index, "chain", at);
    }
  }
  return moved;
}
