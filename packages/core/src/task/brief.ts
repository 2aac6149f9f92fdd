import { references } from "../graph/render.ts";
import type { Step, Task } from "../graph/task.ts";
import { sourceTaskOf } from "../graph/task.ts";
import { isModelWork, isPersons } from "../graph/traits.ts";
import { redactForModel } from "../model/redact-for-model.ts";
import { cut, fairShare, quote, sections, someOf } from "../text/quote.ts";
import type { Assignment } from "./assignment.ts";
import type { Flow, Unit } from "./flow.ts";
import type { Report } from "./reports.ts";
import { quoteFairly, reportsOf } from "./reports.ts";
import { isSavedAnswer, saveNote } from "./save.ts";
import { criteriaNote, finalChecksNote, ownChecksNote, sandboxNote } from "./setting-notes.ts";
import { wordsNote } from "./users-words.ts";

/** All of a task's reports together get this many times `context_chars`. */
const REPORTS_IN_FULL = 10;
const PERSON_CHARS = 100_000;

/** The goal, and what the supervisor kept of each wave. It comes first in a prompt, since it only ever grows. */
export const background = (flow: Flow): string => sections(...backgroundParts(flow));

export function backgroundParts({ briefing }: Flow): string[] {
  if (!briefing) return [];
  const { goal, followUps, distillates } = briefing;
  return [
    sections(quote("goal", goal), wordsNote(followUps.map((text) => ({ text })))),
    ...distillates.map((text, index) => text && quote("distillate", text, { wave: String(index + 1) })),
  ];
}

/** What is the same for most subagents comes first, and what differs by task last. */
export function instructionsOf(assignment: Assignment): string {
  const { unit, step, rendered } = assignment;
  return sections(
    standingInstructions(assignment),
    rendered.instructions,
    isSavedAnswer(unit, step) && saveNote(unit.job.task),
  );
}

/** Those that all specialists of one type and with the same tools are given. */
export function standingInstructions({ unit, type, equipment, rules }: Assignment): string {
  const { flow } = unit.job;
  const hasShell = [...equipment.tools.values()].some(({ uses }) => uses?.includes("commands"));
  return sections(
    type.instructions,
    rules,
    equipment.writer && finalChecksNote(flow),
    equipment.writer && hasShell && sandboxNote(flow),
  );
}

export interface Brief {
  text: string;
  /** A report in it has been cut. */
  cut: boolean;
  /** The part of it that holds each needed task's reports. */
  reports: Map<string, string>;
}

const NO_REPORTS = { reports: new Map<string, string>(), cut: false };

/** What a first attempt is told besides its instructions, with what is the same for its siblings first. */
export function briefFor({ unit, step, rendered, equipment }: Assignment): Brief {
  const { flow, task } = unit.job;
  if (isPersons(flow.program.registry, step.specialist))
    return { text: briefForPerson(unit, step, rendered.prompt), ...NO_REPORTS };
  const { reports, cut } = handedReports(unit, step, equipment.tools.size > 0);
  const lead =
    flow.briefing && "The above is background, and the goal is the whole team's. Your own task is only this:";
  const criteria = task.doneWhen && criteriaNote(unit, step, rendered.prompt);
  const checks = equipment.writer && ownChecksNote(unit);
  return {
    text: sections(background(flow), ...reports.values(), lead, rendered.prompt, criteria, checks),
    cut,
    reports,
  };
}

/** Text as a step's subagent type is given it: redacted, unless the type uses no model, ours or its own. */
export function asShownTo({ run, program }: Flow, { specialist }: Step, text: string): string {
  return isModelWork(program.registry, specialist) ? redactForModel(run, text) : text;
}

/** A person reads the reports under plain headings, and knows the goal already. */
function briefForPerson(unit: Unit, step: Step, prompt: string): string {
  const { shown, more } = someOf(reportsFor(unit, step));
  const limit = fairShare(
    shown.map(({ text }) => ({ length: text().length })),
    PERSON_CHARS,
    PERSON_CHARS,
  );
  const reports = shown.map(({ id, text, failed }) => {
    const body = sections(failed && `It failed: ${failed}`, cut(text(), limit, "; `wavework show` has them"));
    return body && sections(`## ${id}`, body);
  });
  return sections(...reports, more, prompt);
}

/** The tasks whose reports a step is handed. */
export function handedNeeds(task: Task, step: Step): string[] {
  // A later step of a chain works from the one before it, and isn't handed again what an earlier step quoted.
  const steps = task.steps.slice(0, task.steps.indexOf(step) + 1);
  const inPrompt = new Set(
    steps.flatMap(({ prompt }) => references(prompt).map((each) => each.root === "tasks" && each.name)),
  );
  const source = sourceTaskOf(task);
  return task.needs.filter((id) => !inPrompt.has(id) && id !== source);
}

export const reportsFor = ({ job: { flow, task } }: Unit, step: Step): (Report & { need: string })[] =>
  handedNeeds(task, step).flatMap((need) => reportsOf(flow, need, task.id).map((report) => ({ ...report, need })));

function handedReports(unit: Unit, step: Step, hasTools: boolean): Omit<Brief, "text"> {
  const { job } = unit;
  const { flow, task } = job;
  if (!task.needs.length) return NO_REPORTS;
  // Redacted before the cut, as for read_report, or the two would give a secret away between them.
  const reports = reportsFor(unit, step).map((report) => ({
    ...report,
    text: () => asShownTo(flow, step, report.text()),
  }));

  const each = flow.program.limits.context_chars;
  const hint = hasTools ? "; read_report gives the rest" : "";
  const { quoted, cutNote } = quoteFairly(reports, { each, total: each * REPORTS_IN_FULL, hint });
  if (cutNote && !job.toldOfCut) {
    job.toldOfCut = true;
    const text = `${job.id} was handed ${cutNote}. Raise limits.context_chars, or quote one whole with {tasks.ID.output}`;
    flow.run.journal.emit({ type: "notice", task: job.id, text, topic: `cut ${job.id}` });
  }
  const byNeed = new Map<string, string>();
  for (const [index, { need }] of reports.entries())
    byNeed.set(need, `${byNeed.has(need) ? `${byNeed.get(need)}\n\n` : ""}${quoted[index]}`);
  return { reports: byNeed, cut: cutNote !== undefined };
}
