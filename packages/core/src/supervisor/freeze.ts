import { dirname, relative, resolve } from "node:path";
import type { Json, PlannedTask } from "@wavework/sdk";
import { parse, stringify } from "yaml";
import { refuse } from "../diagnostics/diagnostic.ts";
import { escapePlaceholders } from "../graph/placeholders.ts";
import type { Program } from "../graph/program.ts";
import { referenceText } from "../graph/render.ts";
import type { Template } from "../graph/task.ts";
import type { RunState } from "../journal/state.ts";
import { isMap } from "../spec/values.ts";

/** A shorter input, or a small number, is more likely to be in the planner's text by chance. */
const SHORTEST_INPUT = 3;

/** The plan that a run ended with, as a static spec to be kept in `folder`. */
export function freeze(program: Program, state: RunState, folder: string): string {
  const plan = state.flows.get("")?.plan;
  if (!plan?.length || !program.supervisor)
    refuse(`the run ${state.run} has no planned task to freeze`, "name a run of a spec with a `goal`");
  const {
    goal: _,
    supervisor: __,
    tasks: written = [],
    ...rest
  } = parse(program.text, { merge: true }) as Record<string, Json>;
  const goal = source(program.supervisor.goal, program);
  const tasks = [
    ...(Array.isArray(written) ? written : []),
    ...standing(plan, program, state).map((task) => frozen(task, goal, program, state)),
  ];
  const spec = rebase({ ...rest, tasks }, dirname(program.file), folder);
  return `# The plan of run ${state.run}, frozen.\n${stringify(spec, { lineWidth: 0 })}`;
}

const source = (template: Template, { inputs }: Program): string =>
  template
    .map((part) => (typeof part === "string" ? escapePlaceholders(part, inputs) : `{${referenceText(part)}}`))
    .join("");

/** Leaves out the planned tasks that failed and were replaced, those that stood in for a written one, and those not needed. */
function standing(plan: PlannedTask[], { graph }: Program, state: RunState): PlannedTask[] {
  const successor = new Map<string, string>();
  for (const { id, replaces } of plan) {
    const original = replaces.map((other) => successor.get(other) ?? other).find((other) => graph.tasks.has(other));
    if (original) successor.set(id, original);
    else for (const other of replaces) successor.set(other, id);
  }
  const heirOf = (id: string): string => (successor.has(id) ? heirOf(successor.get(id) ?? "") : id);
  return plan
    .filter(({ id }) => !successor.has(id) && !(state.status === "done" && state.tasks.get(id)?.status === "skipped"))
    .map((task) => ({ ...task, needs: [...new Set(task.needs.map(heirOf))].filter((id) => id !== task.id) }));
}

function frozen(
  { id, specialist, prompt, needs, done_when }: PlannedTask,
  goal: string,
  program: Program,
  { inputs }: RunState,
): Json {
  const names = new Map<string, string>();
  for (const [name, value] of Object.entries(inputs)) {
    const text = typeof value === "string" || typeof value === "number" ? String(value).trim() : "";
    if (text.length >= SHORTEST_INPUT) names.set(text, `{inputs.${name}}`);
  }
  const toTemplate = (text: string, previous?: string) => {
    const values = new Map([...names].filter(([value]) => text.includes(value)));
    if (previous) values.set("{previous}", `{tasks.${previous}.output}`);
    if (!values.size) return escapePlaceholders(text, program.inputs);
    const literals = [...values.keys()]
      .sort((a, b) => b.length - a.length)
      .map((value) => value.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
    const parts = text.split(new RegExp(`(?<![\\p{L}\\p{N}\\\\])(${literals.join("|")})(?![\\p{L}\\p{N}])`, "u"));
    return parts
      .map((part, index) => (index % 2 ? values.get(part) : escapePlaceholders(part, program.inputs)))
      .join("");
  };
  const criteria = done_when.trim() && toTemplate(done_when);
  const own = toTemplate(prompt, needs.length === 1 ? needs[0] : undefined);
  return {
    id,
    specialist,
    ...(needs.length > 0 && { needs }),
    prompt: `The team's goal:\n${goal.trim()}\n\nYour own task is only this:\n${own}${criteria && `\n\nDone when: ${criteria}`}`,
    ...(criteria && { done_when: criteria }),
  };
}

/** Paths to plugins, agent files and other specs are relative to the file that names them. */
function rebase(spec: Record<string, Json>, from: string, to: string): Json {
  if (from === to) return spec;
  const moved = (path: Json) =>
    typeof path === "string" ? relative(to, resolve(from, path)).replace(/^(?!\.\.\/)/, "./") : path;
  const plugin = (use: Json) => (typeof use === "string" && use.startsWith(".") ? moved(use) : use);
  const user = (entry: Json): Json => {
    if (!isMap(entry)) return entry;
    const isSpec = (entry.specialist ?? entry.type) === "spec" && isMap(entry.with);
    return {
      ...entry,
      ...(isSpec && isMap(entry.with) && { with: { ...entry.with, path: moved(entry.with.path ?? "") } }),
      ...(Array.isArray(entry.chain) && { chain: entry.chain.map(user) }),
    };
  };
  const { plugins, specialists, tasks } = spec;
  return {
    ...spec,
    ...(Array.isArray(plugins) && {
      plugins: plugins.map((each) => (isMap(each) ? { ...each, use: plugin(each.use ?? "") } : plugin(each))),
    }),
    ...(isMap(specialists) && {
      specialists: Object.fromEntries(Object.entries(specialists).map(([name, each]) => [name, user(moved(each))])),
    }),
    ...(Array.isArray(tasks) && { tasks: tasks.map(user) }),
  };
}
