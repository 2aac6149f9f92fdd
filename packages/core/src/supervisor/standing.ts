import type { Task } from "../graph/task.ts";
import { type Flow, unreplacedFailures } from "../task/flow.ts";
import { gist, quote, sections } from "../text/quote.ts";
import { withoutReports } from "../verify/judge.ts";

/** A role's instructions, then the spec's own for its supervisor. */
export function instructionsFor(flow: Flow, ...role: (string | false | undefined)[]): string {
  const own = flow.briefing?.instructions;
  return sections(...role, own && `The user's instructions for you:\n${own}`);
}

/** A written command, approval or spec says what the user demands, and no model's work can stand in for that. */
export const isIrreplaceable = ({ planned, steps }: Task): boolean =>
  !planned && steps.some(({ specialist }) => ["command", "approval", "spec"].includes(specialist.type));

/** A task in one line, with the start of its prompt. */
export function taskLine({ id, steps, dependencies }: Task, chars: number): string {
  const prompt = withoutReports(steps[0]?.prompt ?? []).map((part) => (typeof part === "string" ? part : "…"));
  const needs = dependencies.length ? `; needs ${dependencies.join(", ")}` : "";
  return `${id} (${steps[0]?.specialist.name}${needs})${prompt.length ? `: ${gist(prompt.join(""), chars)}` : ""}`;
}

export const listed = (tag: string, lines: string[]): string | false =>
  lines.length > 0 && quote(tag, lines.join("\n"));

/** Each failure that still stands, with its reason. */
export function failureLines(flow: Flow, wanted = (_id: string) => true): string[] {
  return unreplacedFailures(flow)
    .filter(wanted)
    .map((id) => {
      const task = flow.graph.tasks.get(id);
      const standIn = flow.standIns.get(id);
      const note = standIn
        ? ` (${standIn} replaces it)`
        : task && isIrreplaceable(task)
          ? " (nothing can replace it)"
          : "";
      return `${id}${note}: ${gist(flow.settled.get(id)?.reason ?? "", 1500)}`;
    });
}
