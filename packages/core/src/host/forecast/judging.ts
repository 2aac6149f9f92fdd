// The calls that verify and supervise.

import type { Program } from "../../graph/program.ts";
import type { Scope, Task, Template } from "../../graph/task.ts";
import { overseerTier } from "../../task/consult.ts";
import { splitIntoParts } from "../../verify/judge.ts";
import { sharedStart } from "../../verify/submission.ts";
import { addCalls, type Forecast, leaveOpen } from "./forecast.ts";
import { CHARS_A_TOKEN, knownText, REPORT_TOKENS } from "./unknown.ts";

/** The tags and the record around a report. */
const FRAME_CHARS = 170;

/** The length of what a judge is shown of one unit, without the report itself or the start that its task's items share. */
export function submissionChars({ limits }: Program, { steps, items, doneWhen = [] }: Task, scope: Scope): number {
  const prompts = steps.map(({ prompt }, step) => {
    const shared = items && step === 0 ? startOfEveryItem(prompt, scope) : "";
    return Math.min(knownText(prompt, scope).length - shared.length, limits.context_chars);
  });
  return prompts.reduce((sum, chars) => sum + chars, FRAME_CHARS + knownText(doneWhen, scope).length);
}

function startOfEveryItem(prompt: Template, scope: Scope): string {
  const at = prompt.findIndex((part) => typeof part !== "string" && part.root === "item");
  const start = knownText(at < 0 ? prompt : prompt.slice(0, at), scope);
  return sharedStart([start, start]) ?? "";
}

/** One barrier's calls, for submissions of these lengths. */
export function countJudging(forecast: Forecast, program: Program, submissions: number[]): void {
  if (!submissions.length) return;
  const reportChars = REPORT_TOKENS * CHARS_A_TOKEN;
  const calls = splitIntoParts(submissions, (chars) => chars).length;
  if (splitIntoParts(submissions, (chars) => chars + reportChars).length > calls)
    leaveOpen(forecast, "more", "the judge takes more calls if the reports are long");
  const chars = submissions.reduce((sum, each) => sum + each + reportChars, 0);
  addCalls(forecast, program, overseerTier(program), calls * REPORT_TOKENS + chars / CHARS_A_TOKEN, calls);
}

export function countChoice(forecast: Forecast, program: Program, task: Task, name: string, items: number): void {
  if (items < 2) return;
  if (task.keep === "best") addCalls(forecast, program, overseerTier(program), (items + 1) * REPORT_TOKENS);
  // A judge sees all the items together, so none is verified before the others have been paid for.
  else if (!task.doneWhen) leaveOpen(forecast, "fewer", `${name} stops once an item is verified`);
}

/** The plan, if no task is written, and the synthesis. */
export function countSupervising(forecast: Forecast, program: Program, where: string): void {
  const { supervisor, graph, output } = program;
  if (!supervisor) return;
  const calls = Number(!graph.tasks.size) + Number(!output);
  addCalls(forecast, program, supervisor.tier, calls * 2 * REPORT_TOKENS, calls);
  if (graph.tasks.size) leaveOpen(forecast, "either", `the supervisor${where} may add tasks, or stop early`);
  else leaveOpen(forecast, "more", `the tasks that the supervisor${where} will plan are not counted`);
}
