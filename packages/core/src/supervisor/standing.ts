import type { Step, Task } from "../graph/task.ts";
import { isCommand, runsSpec, typeUses } from "../graph/traits.ts";
import { attemptsWithin, wasRefused } from "../journal/attempts.ts";
import type { Attempt } from "../journal/state.ts";
import { type Flow, unreplacedFailures } from "../task/flow.ts";
import { gist, gistWithEnd, quote, sections } from "../text/quote.ts";
import { withoutReports } from "../verify/submission.ts";

/** A role's instructions, then the spec's own for its supervisor. */
export function instructionsFor(flow: Flow, ...role: (string | false | undefined)[]): string {
  const own = flow.briefing?.instructions;
  return sections(...role, own && `The user's instructions for you:\n${own}`);
}

/**
 * No model's work can stand in for what a person refused, or for what the user demands: a written task that runs a
 * command, asks a person or runs a spec. Both what its type declares and what it was seen to do count.
 */
export function isIrreplaceable({ run, program, prefix }: Flow, { id, planned, steps }: Task): boolean {
  const { registry } = program;
  const attempts = attemptsWithin(run.journal.state, prefix + id);
  if (attempts.some(wasRefused)) return true;
  if (planned) return false;

  const declaresDemand = ({ specialist }: Step) =>
    isCommand(registry, specialist) || typeUses(registry, specialist, "person") || runsSpec(registry, specialist);
  const madeDemand = ({ nestedVersion, commands, turns }: Attempt) =>
    nestedVersion !== undefined || (commands && !turns.length);
  return steps.some(declaresDemand) || attempts.some(madeDemand);
}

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
      const replacement = flow.replacements.get(id);
      const note = replacement
        ? ` (${replacement} replaces it)`
        : task && isIrreplaceable(flow, task)
          ? " (nothing can replace it)"
          : "";
      return `${id}${note}: ${gistWithEnd(flow.settled.get(id)?.reason ?? "", 1500)}`;
    });
}

/** The failures that the user's spec allows for. */
export const allowedFailureLines = ({ settled }: Flow): string[] =>
  [...settled].flatMap(([id, { allowed, reason = "" }]) => (allowed ? `${id}: ${gist(reason, 1500)}` : []));
