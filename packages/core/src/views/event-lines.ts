import type { Caller, StepRef, Verdict } from "@wavework/sdk";
import { labelOf } from "../journal/attempts.ts";
import type { StoredEvent } from "../journal/events.ts";
import type { RunState } from "../journal/state.ts";
import { counted, duration, grouped, listed, spending } from "./format.ts";
import { columns, excerpt, firstLine, hanging, line, mark, type Paint, reasonText } from "./terminal.ts";
import { workTime } from "./timing.ts";
import { caveatOn, itemCounts } from "./work.ts";

/** Says what an event means to someone who follows the run, if it means anything. */
export type Narrator = (event: StoredEvent, state: RunState) => string | undefined;

/** The commonest lines come as functions, so that they are put together in batches rather than between two calls. */
export type LazyNarrator = (event: StoredEvent, state: RunState) => string | (() => string) | undefined;

/** A task's items get this many lines of each kind, however many they are. */
const ITEM_LINES = 5;

const nameOf = (ref: StepRef): string => line(`${labelOf(ref)}${ref.step ? ` step ${ref.step + 1}` : ""}`);
const callerName = (caller: Caller): string => (caller.role ? `the ${caller.role} call` : nameOf(caller));

/** What even a quiet run says. */
export const warnings =
  (paint: Paint): Narrator =>
  (event, state) => {
    if (event.type === "notice") {
      const about = event.task && !event.text.includes(event.task) ? `${line(event.task)}: ` : "";
      return `${paint.yellow("Note:")} ${about}${excerpt(event.text)}`;
    }
    const begins = event.type === "run_started" || event.type === "run_resumed";
    return begins && state.options.replies !== undefined ? paint.yellow(caveatOn(state)) : undefined;
  };

/** What stays on the screen above the live view: plans, retries, rejections, failures, distillates and reviews. */
export function milestones(paint: Paint): Narrator {
  const warn = warnings(paint);
  const said = new Map<string, number>();

  function rationed(kind: string, { task, item }: Partial<StepRef>, text: string): string | undefined {
    if (item === undefined) return text;
    const count = (said.get(`${kind} ${task}`) ?? 0) + 1;
    said.set(`${kind} ${task}`, count);
    if (count <= ITEM_LINES) return text;
    return count === ITEM_LINES + 1 ? paint.dim(`  … and more items of ${line(task ?? "")} likewise`) : undefined;
  }

  function rejection(ref: Partial<StepRef>, by: string, { reason, broken }: Verdict): string | undefined {
    const name = ref.task === undefined ? "the workspace" : nameOf({ ...ref, task: ref.task });
    const what = broken ? "could not be verified" : "was rejected";
    const why = firstLine(reason.replace(/^it could not be verified: /, ""));
    const isCut = ref.task !== undefined && reason.trim().includes("\n");
    const rest = isCut ? paint.dim(` (\`wavework show ${line(ref.task ?? "")}\` has the rest)`) : "";
    return rationed("rejected", ref, `  ${paint.yellow("!")} ${name} ${what}${by}: ${why}${rest}`);
  }

  return (event, state) => {
    switch (event.type) {
      case "run_started":
      case "run_resumed": {
        const verb = event.type === "run_started" ? "Running" : "Resuming";
        return joined([
          `${paint.bold(`${verb} ${line(state.name)}`)} ${paint.dim(`(${state.run})`)}`,
          warn(event, state),
        ]);
      }
      case "scheduled": {
        if (!event.plan?.length) return undefined;
        const title = `${event.replanned === undefined ? "Plan" : "New plan"}${event.scope && ` for ${line(event.scope.slice(0, -1))}`}`;
        return joined([
          paint.bold(`${title}: ${counted(event.tasks.length, "task")} in ${counted(event.waves.length, "wave")}`),
          ...columns(
            event.plan.map(({ id, specialist, prompt }) => [line(id), line(specialist), line(prompt, 64)]),
            "lll",
          ).map(([id, ...rest]) => `  ${id}  ${paint.dim(rest.join("  ").trimEnd())}`),
        ]);
      }
      case "attempt_started": {
        const { again, feedback } = event;
        if (again) return rationed("again", event, `  ${paint.cyan("↻")} ${nameOf(event)} runs again: ${line(again)}`);
        const before = state.tasks.get(event.task)?.units[event.item ?? 0]?.steps[event.step ?? 0]?.attempts.at(-2);
        if (!before || (feedback === undefined && before.failed === undefined)) return undefined;
        const why = before.failed === undefined ? "" : `: ${firstLine(before.failed)}`;
        return rationed("retry", event, `  ${paint.cyan("↻")} ${nameOf(event)} is retried${why}`);
      }
      case "attempt_resumed":
        return rationed("again", event, `  ${paint.cyan("↻")} ${nameOf(event)} is taken up again: ${event.again}`);
      case "call_failed":
        if (event.waitMs === undefined) return undefined;
        return `  ${paint.yellow("↻")} ${callerName(event)}: ${line(event.provider)}: ${line(event.reason)}; retrying in ${duration(event.waitMs)}`;
      case "checked":
        return event.pass ? undefined : rejection(event, "", event);
      case "judged": {
        const { verdicts, decision } = event;
        const turn = decision && decision.next !== "continue" && !decision.goal_met;
        return joined([
          ...verdicts.map((verdict) => (verdict.pass ? undefined : rejection(verdict, " by the judge", verdict))),
          turn ? `  The supervisor says ${decision.next}: ${excerpt(decision.reason)}` : undefined,
        ]);
      }
      case "distilled": {
        const bar = `  ${paint.magenta("│")} `;
        const title = `${paint.bold(paint.magenta("Distillate"))} ${paint.dim(`of ${line(listed(event.wave.split(" ")))}`)}`;
        return event.text ? `${title}\n${bar}${hanging(event.text, bar)}` : undefined;
      }
      case "task_ended":
        if (event.status !== "failed") return undefined;
        return `  ${mark(paint, "failed")} ${line(event.task)} failed: ${reasonText(event)}`;
      case "approval_answered":
        return `  ${nameOf(event)} was ${event.approved ? "approved" : "rejected"}`;
      case "reviewed": {
        const verdict = event.approved ? paint.green("approved") : paint.red("not approved");
        return joined([
          `${paint.bold(`Review ${state.reviews.length}`)} (${line(event.by)}, ${counted(event.files.length, "changed file")}): ${verdict}`,
          ...event.findings.map((finding) => `  - ${excerpt(finding)}`),
        ]);
      }
      default:
        return warn(event, state);
    }
  };
}

/** The whole of a run as plain lines. No event costs a scan of the tasks. */
export function fullLog(paint: Paint): LazyNarrator {
  const milestone = milestones(paint);
  const sinceCount = new Map<string, number>();

  /** Counts a task's items after each tenth of them, so the counting stays linear. */
  function itemProgress(id: string, state: RunState): string | undefined {
    const task = state.tasks.get(id);
    const since = (sinceCount.get(id) ?? 0) + 1;
    const due = task && since >= Math.max(5, task.units.length / 10);
    sinceCount.set(id, due ? 0 : since);
    if (!due) return undefined;
    const { done, failed, all } = itemCounts(task);
    if (done + failed === all) return undefined;
    return `  ${line(id)}: ${grouped(done + failed)} of ${counted(all, "item")}${failed ? `, ${grouped(failed)} failed` : ""}`;
  }

  return (event, state) => {
    switch (event.type) {
      case "wave_started": {
        const waves = state.flows.get(event.scope)?.waves ?? [];
        return () => {
          const title = `Wave ${event.wave + 1} of ${waves.length}${event.scope && ` in ${line(event.scope.slice(0, -1))}`}`;
          return `${paint.bold(title)}: ${line(listed(waves[event.wave] ?? []))}`;
        };
      }
      case "items_listed": {
        const task = state.tasks.get(event.task);
        const kept = task ? itemCounts(task).done : 0;
        return `  ${line(event.task)}: ${counted(event.items.length, "item")}${kept ? `, ${grouped(kept)} finished before` : ""}`;
      }
      case "attempt_ended":
        return event.item === undefined ? undefined : itemProgress(event.task, state);
      case "task_ended": {
        const task = state.tasks.get(event.task);
        const head = () => `  ${mark(paint, event.status)} ${line(event.task)}`;
        if (event.status === "skipped") return `${head()} skipped: ${line(event.reason ?? "")}`;
        if (event.status !== "done") return milestone(event, state);
        if (event.kept || !task) return `${head()} ${paint.dim("kept: it was already done")}`;
        return () =>
          `${head()} ${paint.dim([`done in ${duration(workTime(task, state))}`, ...spending(task.usage).slice(1, 2)].join(", "))}`;
      }
      default:
        return milestone(event, state);
    }
  };
}

const joined = (lines: (string | undefined)[]): string | undefined => lines.filter(Boolean).join("\n") || undefined;
