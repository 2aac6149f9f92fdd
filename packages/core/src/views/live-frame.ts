import cliTruncate from "cli-truncate";
import type { RunState, TaskState } from "../journal/state.ts";
import { tokensOf } from "../journal/usage.ts";
import { compact, cost, counted, duration, grouped, spending } from "./format.ts";
import { columns, line, mark, type Paint } from "./terminal.ts";
import { workTime } from "./timing.ts";
import { activityOf, asOf, elapsed, isWorking, itemCounts, latestAttempt, verdictsOf } from "./work.ts";

export interface Window {
  width: number;
  height: number;
  now: number;
  paint: Paint;
}

interface Group {
  title: string;
  tasks: TaskState[];
}

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const MOST_LINES = 32;

/** The live view's lines: never more of them than `height`, and none wider than `width`. */
export function liveFrame(journalled: RunState, window: Window): string[] {
  const { width, now, paint } = window;
  const state = asOf(journalled, now);
  const height = Math.min(window.height, MOST_LINES);
  const spinner = paint.cyan(SPINNER[Math.floor(now / 100) % SPINNER.length]);
  const footer = `${spinner} ${statusOf(state, window)}`;
  const groups = fitted(groupsOf(state), height - 3);

  const shown = groups.flatMap(({ tasks }) => tasks);
  const table = columns(
    shown.map((task) => cellsOf(task, state, width)),
    width >= 90 ? "lrrrl" : width >= 60 ? "lrrr" : "lr",
  );
  const rows = new Map(shown.map((task, index) => [task, table[index] ?? []]));
  const body = groups.flatMap(({ title, tasks }) => [
    paint.bold(title),
    ...tasks.map((task) => {
      const [name = "", ...facts] = rows.get(task) ?? [];
      const sign = isWorking(task) ? spinner : mark(paint, task.status);
      const rest = paint.dim(facts.filter(Boolean).join("  "));
      return `  ${sign} ${task.status === "pending" ? paint.dim(name) : name}  ${rest}  ${noteOn(task, state, window)}`;
    }),
  ]);
  return [...(body.length ? ["", ...body, ""] : []), footer].map((each) => cliTruncate(each.trimEnd(), width));
}

function cellsOf(task: TaskState, state: RunState, width: number): string[] {
  const { id, specialist, usage, attempts } = task;
  return [
    line(id, Math.max(10, Math.floor(width / 4))),
    attempts ? duration(workTime(task, state)) : "",
    usage.calls ? `${compact(tokensOf(usage))} tok` : "",
    usage.calls ? cost(usage.cost_usd) : "",
    line(specialist, 18),
  ];
}

/** The top-level waves, each with the tasks nested in its own, and then what the review added. */
function groupsOf(state: RunState): Group[] {
  const waves = state.flows.get("")?.waves ?? [];
  const groups: Group[] = waves.map((_, index) => ({ title: `Wave ${index + 1} of ${waves.length}`, tasks: [] }));
  const review: Group = { title: "Review", tasks: [] };
  const groupOf = new Map(waves.flatMap((wave, index) => wave.map((id) => [id, groups[index]] as const)));
  for (const task of state.tasks.values()) {
    (groupOf.get(task.id) ?? groupOf.get(task.id.replace(/[[/].*/, "")) ?? review).tasks.push(task);
  }
  return [...groups, review].filter(({ tasks }) => tasks.length > 0);
}

/** As much as fits in so many lines: first the tasks at work, then their waves, then the waves around those. */
function fitted(groups: Group[], lines: number): Group[] {
  const begun = groups.findLastIndex(({ tasks }) => tasks.some(({ status }) => status === "running"));
  const open = groups.findIndex(({ tasks }) => tasks.some(({ status }) => status === "pending"));
  const current = begun >= 0 ? begun : open >= 0 ? open : groups.length - 1;
  const picked = new Map<Group, Set<TaskState>>();
  let left = lines;
  const pick = (group: Group | undefined, wanted: (task: TaskState) => boolean) => {
    for (const task of group?.tasks ?? []) {
      if (left <= 0 || !group) return;
      const set = picked.get(group) ?? new Set();
      const needed = set.size ? 1 : 2;
      if (set.has(task) || !wanted(task) || needed > left) continue;
      picked.set(group, set.add(task));
      left -= needed;
    }
  };
  for (const group of groups) pick(group, isWorking);
  for (let away = 0; away <= lines; away++)
    for (const at of [current + away, current - away]) pick(groups[at], () => true);

  return groups.flatMap((group) => {
    const set = picked.get(group);
    if (!set) return [];
    const hidden = group.tasks.length - set.size;
    const title = hidden ? `${group.title} (${grouped(hidden)} more not shown)` : group.title;
    return [{ title, tasks: group.tasks.filter((task) => set.has(task)) }];
  });
}

function bar(part: number, whole: number, { width, paint }: Window): string {
  const size = width >= 90 ? 20 : width >= 50 ? 10 : 5;
  const full = whole ? Math.floor((size * part) / whole) : 0;
  return paint.cyan("━".repeat(full)) + paint.dim("─".repeat(size - full));
}

function noteOn(task: TaskState, state: RunState, window: Window): string {
  const { paint } = window;
  if (task.status === "failed") return paint.red(line(task.reason ?? "failed"));
  if (task.status === "skipped") return paint.dim(line(`skipped: ${task.reason ?? ""}`));
  if (task.kept) return paint.dim("kept");
  if (task.status === "pending") return paint.dim(line(task.reason ?? ""));
  if (task.listed) {
    const { done, failed, all } = itemCounts(task);
    if (task.status === "done") return paint.dim(counted(all, "item"));
    const failures = failed ? paint.red(` ${grouped(failed)} failed`) : "";
    return `${bar(done + failed, all, window)} ${grouped(done + failed)}/${grouped(all)}${failures}`;
  }
  const steps = task.units[0]?.steps ?? [];
  const attempt = latestAttempt(task.units[0]);
  if (isWorking(task)) {
    const tries = steps.at(-1)?.attempts.length ?? 0;
    const place = [steps.length > 1 && `step ${steps.length}`, tries > 1 && `attempt ${tries}`].filter(Boolean);
    return [paint.yellow(place.join(", ")), paint.cyan(line(activityOf(task) ?? ""))]
      .filter((_, at) => at || place.length)
      .join(" ");
  }
  const verdicts = attempt ? verdictsOf(attempt) : [];
  const objection = attempt?.failed ?? verdicts.find(({ pass }) => !pass)?.reason;
  if (objection !== undefined) return paint.yellow(line(`rejected: ${objection}`));
  if (task.status === "done") {
    return verdicts.length ? `${paint.green("verified")} ${paint.dim(line(attempt?.judged?.reason ?? ""))}` : "";
  }
  return paint.dim(!attempt ? "queued" : state.flows.get("")?.schedule === "eager" ? "verifying" : "at the barrier");
}

function statusOf(state: RunState, window: Window): string {
  const tasks = [...state.tasks.values()];
  const count = (status: string) => tasks.reduce((sum, task) => sum + Number(task.status === status), 0);
  const [failed, running] = [count("failed"), count("running")];
  const ended = tasks.length - running - count("pending");
  const facts = [
    duration(elapsed(state)),
    failed > 0 && window.paint.red(`${grouped(failed)} failed`),
    ...spending(state.usage).slice(1),
    tasks.some(isWorking) ? "" : window.paint.magenta(pauseName(state, running)),
  ];
  const progress = tasks.length
    ? `${bar(ended, tasks.length, window)} ${grouped(ended)}/${counted(tasks.length, "task")}`
    : "";
  return [progress, ...facts].filter(Boolean).join(" · ");
}

/** What is going on while no task is at work. */
function pauseName(state: RunState, running: number): string {
  if (running > 0) return "verifying";
  if (state.goal === undefined) return "";
  return state.tasks.size === 0 ? "planning" : "supervising";
}
