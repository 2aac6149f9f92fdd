// What a judge is shown of each report.

import { asText, referenceText, render } from "../graph/render.ts";
import type { Template } from "../graph/task.ts";
import { labelOf, stepAt } from "../journal/attempts.ts";
import { redactForModel } from "../model/redact-for-model.ts";
import { retriesFor } from "../task/advance.ts";
import type { Job, Unit } from "../task/flow.ts";
import { mayRetry } from "../task/next-action.ts";
import { attemptsOf, recordOf } from "../task/record.ts";
import { isRepeated, steadyPieces } from "../task/repeats.ts";
import { criteriaOf } from "../task/requirements.ts";
import { commonLength } from "../text/common-starts.ts";
import { cutMiddle, quote, sections } from "../text/quote.ts";

/** Items whose prompts start with this much of the same text have it quoted once. */
const LEAST_SHARED_CHARS = 1000;

export interface Submission {
  unit: Unit;
  id: string;
  criteria: string;
  /** Those of its steps, whole. */
  prompts: string[];
  /** Its criteria, report and record, quoted. */
  work: string;
}

export const localLabel = ({ job, ref }: Unit): string => labelOf({ task: job.task.id, item: ref.item });

export function toSubmission(unit: Unit): Submission {
  const { task, flow } = unit.job;
  const attempts = attemptsOf(unit);
  const criteria = criteriaOf(unit) ?? "";
  // A supervisor knows earlier waves by their distillates alone.
  const prompts = task.steps
    .map(({ prompt }, step) =>
      flow.briefing ? render(withoutReports(prompt), unit.scope) : (attempts[step]?.at(-1)?.basis.prompt ?? ""),
    )
    .filter(Boolean)
    // Before any cut, which might fall inside a secret.
    .map((prompt) => redactForModel(flow.run, prompt));
  const work = [
    quote("done_when", criteria),
    quote("report", asText(unit.latest?.attempt.output ?? null)),
    quote("record", recordOf(attempts.flat(), flow.program.registry.tools)),
  ].join("\n");
  return { unit, id: localLabel(unit), criteria, prompts, work };
}

/** A long prompt is mostly material, with what is asked before or after it. */
const shown = ({ job }: Unit, prompt: string): string => cutMiddle(prompt, job.flow.program.limits.context_chars);

const bodyOf = (unit: Unit, prompts: string[], work: string): string =>
  [...prompts.map((prompt) => quote("task", shown(unit, prompt))), work].join("\n");

/** One task's submissions. */
interface Group {
  /** The start that their prompts have in common, quoted once. */
  shared?: string;
  /** The other rows of a batch have that start too. */
  isSteady: boolean;
  bodies: Map<Submission, string>;
}

function groupsOf(submissions: Submission[]): Group[] {
  const byJob = new Map<Job, Submission[]>();
  for (const each of submissions) {
    const siblings = byJob.get(each.unit.job);
    if (siblings) siblings.push(each);
    else byJob.set(each.unit.job, [each]);
  }
  return [...byJob].map(([{ task }, items]) => {
    const { unit } = items[0] as Submission;
    const steady = steadyStartOf(unit);
    const start = sharedStart([...(steady ? [steady] : []), ...items.map(({ prompts }) => prompts[0] ?? "")]);
    const lead = `[It begins with the shared_start of ${task.id}, above, and goes on:]\n`;
    const ownPrompts = ({ prompts }: Submission) =>
      prompts.map((prompt, step) => (start && step === 0 ? lead + prompt.slice(start.length) : prompt));
    return {
      shared: start && quote("shared_start", shown(unit, start), { of: task.id }),
      isSteady: steady !== undefined,
      bodies: new Map(items.map((each) => [each, bodyOf(each.unit, ownPrompts(each), each.work)])),
    };
  });
}

/** The submissions of one call. `steady` is the start of that text which the other rows of a batch have too. */
export function quoteSubmissions(part: Submission[]): { text: string; steady?: string } {
  const groups = groupsOf(part);
  const quoted = groups.flatMap(({ shared, bodies }) => [
    shared,
    ...[...bodies].map(([each, body]) => quoteOne(each, body)),
  ]);
  return { text: sections(...quoted), steady: groups[0]?.isSteady ? groups[0].shared : undefined };
}

/** Returns how many characters a submission adds to a call, in which `before` is the one ahead of it. */
export function sizesAmong(submissions: Submission[]): (each: Submission, before?: Submission) => number {
  const groupOf = new Map(
    groupsOf(submissions).flatMap((group) => [...group.bodies.keys()].map((each) => [each, group] as const)),
  );
  return (each, before) => {
    const { shared = "", bodies } = groupOf.get(each) as Group;
    return (bodies.get(each)?.length ?? 0) + (before && bodies.has(before) ? 0 : shared.length);
  };
}

function steadyStartOf({ job, scope }: Unit): string | undefined {
  if (!isRepeated(job.flow)) return undefined;
  const { prompt = [] } = job.task.steps[0] ?? {};
  const start = redactForModel(job.flow.run, render(prompt.slice(0, steadyPieces(job, prompt)), scope));
  return start.length >= LEAST_SHARED_CHARS ? start : undefined;
}

export function sharedStart([first = "", ...others]: string[]): string | undefined {
  const length = others.reduce((least, other) => Math.min(least, commonLength(first, other)), first.length);
  const start = first.slice(0, first.lastIndexOf("\n", length - 1) + 1);
  return others.length && start.length >= LEAST_SHARED_CHARS ? start : undefined;
}

function quoteOne({ unit, id }: Submission, body: string): string {
  const isLast = unit.job.flow.briefing && isLastAttempt(unit);
  return quote("submission", body, { id, last_attempt: isLast ? "yes" : undefined });
}

function isLastAttempt(unit: Unit): boolean {
  const { job, latest } = unit;
  const step = job.task.steps.at(-1);
  const stored = latest && stepAt(job.flow.run.journal.state, latest.place);
  if (!latest || !step || !stored) return false;
  return !mayRetry(latest.attempt, stored.spent, retriesFor(unit, step, latest.attempt));
}

export const withoutReports = (prompt: Template): Template =>
  prompt.map((part) =>
    typeof part !== "string" && (part.root === "tasks" || part.root === "previous") ? `[${referenceText(part)}]` : part,
  );
