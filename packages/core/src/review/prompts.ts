// These prompts are part of their tasks' basis. If one is reworded, a stored run starts an unfinished review or fix again.

import { asText } from "../graph/render.ts";
import { labelOf } from "../journal/attempts.ts";
import type { UsersWord } from "../journal/state.ts";
import type { Unit } from "../task/flow.ts";
import { leftBehindBy } from "../task/merge.ts";
import { attemptsOf } from "../task/record.ts";
import { objectionsTo, quoteObjections } from "../task/retry-note.ts";
import { wordsNote } from "../task/users-words.ts";
import { bullets, cut, fairShare, quote, sections, someOf } from "../text/quote.ts";
import { FAILED_BEFORE } from "../verify/workspace-checks.ts";

const BRIEFS = { each: 6000, total: 60_000 };
const OBJECTION_CHARS = 600;

/** What these units were asked to do, and what they said of it. */
export function describeWork(units: Unit[], { reports }: { reports: boolean }): string {
  const { shown, more } = someOf(units);
  const work = shown.map((unit) => {
    const attempts = attemptsOf(unit).flatMap((step) => step.at(-1) ?? []);
    const asked = attempts.map(({ basis }) => basis.prompt).join("\n\n");
    return {
      id: labelOf(unit.ref),
      left: leftBehindBy(unit),
      objections: objectionsTo(attemptsOf(unit).flat()).map((each) => ({
        ...each,
        reason: cut(each.reason, OBJECTION_CHARS),
      })),
      asked,
      said: reports ? asText(attempts.at(-1)?.output ?? "") : "",
    };
  });
  const limit = fairShare(
    work.flatMap(({ asked, said }) => [asked, said]),
    BRIEFS.each,
    BRIEFS.total,
  );
  return sections(
    ...work.flatMap(({ id, asked, objections, said, left }) => [
      asked && quote("task", cut(asked, limit), { id }),
      objections.length > 0 &&
        `It was sent back, and so had to fix these too:\n${quoteObjections(objections.slice(-3))}`,
      said && quote("report", cut(said, limit), { task: id }),
      left.length > 0 &&
        `The commands that the task "${id}" ran also changed ignored files, perhaps only caches. That is not in the diff and will not reach the user, so the work must not depend on it: ${left.join(", ")}`,
    ]),
    more,
  );
}

export interface Round {
  /** From `describeWork`. */
  work: string;
  words: UsersWord[];
  /** The result, when that is reviewed too. */
  result?: string;
  findings?: string[];
  /** The report of the fix for those findings. */
  fix?: string;
}

export function reviewPrompt(
  { work, words, result, findings, fix }: Round,
  { hasDiff, hasLanded, checks }: { hasDiff: boolean; hasLanded: boolean; checks: string[] },
): string {
  const subject = [hasDiff && "the diff", result !== undefined && "the result"].filter(Boolean).join(" and ");
  return sections(
    `This is the run's final review: its work is accepted only if you approve. Judge ${subject || "the workspace, in which nothing has changed,"} against what was asked.`,
    work,
    wordsNote(words),
    hasLanded &&
      "Part of this work was approved earlier, and is in the files. The diff has only what has changed since.",
    result !== undefined && quote("result", result),
    checks.length > 0 && `The runner has just run these checks, and they pass:\n${bullets(checks)}`,
    findings &&
      `An earlier round found these faults. See that each is mended, or rightly disputed:\n${quote("findings", bullets(findings))}`,
    fix &&
      `Whoever ${findings ? "mended them" : "took up the follow-up"} reported:\n${quote("report", cut(fix, BRIEFS.each))}`,
  );
}

export const fixPrompt = ({ work, words, result, findings = [] }: Round): string =>
  sections(
    "The work below was done, and its changes are in the workspace, but it was not accepted.",
    work,
    wordsNote(words),
    result !== undefined && quote("result", result),
    quote("findings", bullets(findings)),
    findings.some((finding) => finding.includes(FAILED_BEFORE)) &&
      "A check failed before the work began, too. So first see what fails now. If all of it has nothing to do with the tasks above, change nothing: call give_up and say what fails and why. The work is then kept for the user to decide on. Otherwise:",
    "Mend the cause of each finding, and nothing else. The checks and the review will then run again. If you are sure that a " +
      "finding is wrong, leave the code as it is and say why. Report what you did about each.",
  );

export const followUpPrompt = ({ work, words }: Round): string =>
  sections(
    "The work below was done, and its changes are in the workspace.",
    work,
    wordsNote(words),
    "Do whatever the user has asked there that the files don't have yet, and nothing else. If they only ask a question, answer it and change nothing. Any change will be checked and reviewed. Report what you did.",
  );

export const revisePrompt = ({ work, words, result = "", findings = [] }: Round): string =>
  sections(
    "A reviewer did not accept the result of the work below.",
    work,
    wordsNote(words),
    quote("result", result),
    quote("findings", bullets(findings)),
    "Write the whole result again, with each finding mended and all else kept. Answer with the new result and nothing more.",
  );
