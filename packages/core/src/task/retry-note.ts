// What a later attempt is told of the one before: in a conversation that goes on, or at the end of a fresh brief.

import type { Objection } from "@wavework/sdk";
import { asText, references, render } from "../graph/render.ts";
import { isApproval, isModelWork, isPersons, traitsOf } from "../graph/traits.ts";
import type { Attempt } from "../journal/state.ts";
import type { Registry } from "../registry/registry.ts";
import { bullets, cut, fairShare, quote, sections, someOf } from "../text/quote.ts";
import type { StepToDo } from "./assignment.ts";
import { recordOf } from "./record.ts";
import { wordsFor, wordsNote } from "./users-words.ts";

const REJECTED_CHARS = 20_000;
const REASONS = { each: 20_000, total: 60_000 };

const AGAIN = "Then give the whole report again, as if for the first time: its readers have not seen your last one.";

/**
 * What the attempt at `index` of a step's present ones is told besides its brief. `goesOn` says that it remembers the others.
 */
export function noteFor(
  toDo: StepToDo,
  attempts: Attempt[],
  index: number,
  { goesOn = false } = {},
): string | undefined {
  const { unit, step } = toDo;
  const { run, program } = unit.job.flow;
  const retry = retryNote(toDo, attempts, index, goesOn);
  if (!run.journal.state.usersWords.length || !isModelWork(program.registry, step.specialist)) return retry;
  const last = attempts[index - 1];
  const inFeedback = new Set(last?.sentBack?.reasons.map(({ reason }) => reason));
  const words = wordsFor(unit, (goesOn && last?.startEvent) || 0, attempts[index]?.startEvent ?? 0);
  return sections(wordsNote(words.filter(({ text }) => !inFeedback.has(text))), retry);
}

function retryNote({ unit, step }: StepToDo, attempts: Attempt[], index: number, goesOn: boolean): string | undefined {
  const { feedback } = attempts[index] ?? {};
  const last = attempts[index - 1];
  const { task, flow } = unit.job;
  const { registry } = flow.program;
  if (feedback === undefined || !last) return undefined;
  if (isPersons(registry, step.specialist)) {
    if (last.sentBack)
      return `Your last answer was sent back:\n${bullets(last.sentBack.reasons.map(({ reason }) => reason))}`;
    const wasAnswer = last.failed === undefined && !isApproval(registry, step.specialist);
    return wasAnswer ? `Your last answer was not accepted: ${feedback}` : undefined;
  }
  if (traitsOf(registry, step.specialist).waits) return undefined;
  if (last.conflict !== undefined) {
    return sections(
      "You have worked on this task already, and nothing was found wrong with that work.",
      feedback,
      "Then report on the whole task, and not only on this turn: the reader has seen no earlier report.",
    );
  }
  // Only a model that got to answer can be told to do better.
  if (last.output === undefined && attempts.slice(0, index).every(({ turns, final }) => final && !turns.length))
    return undefined;

  const memory = goesOn ? undefined : recollection(attempts.slice(0, index), registry);
  if (last.sentBack) return sections(!goesOn && "You have worked on this task already.", memory, feedback, AGAIN);
  return sections(
    `${goesOn ? "Your answer" : "This is a retry. Your last attempt"} was not accepted:\n${quote("reason", feedback)}`,
    task.doneWhen && references(task.doneWhen).length > 0 && `It is done when: ${render(task.doneWhen, unit.scope)}`,
    memory,
    `Fix the cause. ${AGAIN}`,
  );
}

/** For a conversation that begins afresh. */
function recollection(earlier: Attempt[], { tools }: Registry): string {
  const output = earlier.findLast((attempt) => attempt.output !== undefined)?.output;
  const acted = earlier.some(({ wrote, changed, commands }) => wrote || changed?.length || commands);
  const objections = objectionsTo(earlier.slice(0, -1));
  return sections(
    objections.length > 0 &&
      `Earlier rounds were sent back for these reasons, which still hold:\n${quoteObjections(objections)}`,
    output !== undefined && `You reported:\n${quote("rejected", cut(asText(output), REJECTED_CHARS))}`,
    acted &&
      `What you did has not been undone, so build on it rather than repeat it:\n${quote("record", recordOf(earlier, tools))}`,
  );
}

/** The feedback of an attempt whose work was sent back. */
export function whySentBack({ round, reasons }: NonNullable<Attempt["sentBack"]>): string {
  const fromPerson = reasons.some(({ byPerson }) => byPerson);
  const fromTask = reasons.some(({ byPerson }) => !byPerson);
  return sections(
    `Your work has been sent back, for round ${round}:\n${quoteObjections(reasons)}`,
    [
      fromPerson && "What the user says is an instruction, and overrides your task where the two differ.",
      fromTask &&
        "Fix the cause of each objection. If you are sure that one is wrong, or is not about your work, say why.",
      "Keep all that nobody has objected to.",
    ]
      .filter(Boolean)
      .join(" "),
  );
}

/** What tasks had against these attempts. The user's own words are told apart. */
export const objectionsTo = (attempts: Attempt[]): Objection[] =>
  attempts.flatMap(({ sentBack }) => sentBack?.reasons.filter(({ byPerson }) => !byPerson) ?? []);

export function quoteObjections(all: Objection[]): string {
  const { shown, more } = someOf(all);
  const limit = fairShare(
    shown.map(({ reason }) => reason),
    REASONS.each,
    REASONS.total,
  );
  const quoted = shown.map(({ from, reason, byPerson }) =>
    byPerson ? quote("from_the_user", reason) : quote("objection", cut(reason, limit), { from }),
  );
  return [...quoted, more].filter(Boolean).join("\n");
}
