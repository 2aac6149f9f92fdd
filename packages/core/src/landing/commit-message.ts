// The message of a task's commit. Most of it is a model's text, which git and GitHub must not act on.

import { printable } from "../diagnostics/printable.ts";
import { asText } from "../graph/render.ts";
import { followUpsByFix } from "../journal/fold-rounds.ts";
import type { Attempt, RunState } from "../journal/state.ts";
import { bullets, cut, gist, sections } from "../text/quote.ts";

const SUBJECT_CHARS = 72;
const BODY_CHARS = 4000;
const MOST_ITEMS = 50;

const SKIPS_CI = /\[((?:skip|no)[ -](?:ci|actions)|(?:ci|actions)[ -]skip)\]/gi;
const CLOSES_ISSUE =
  /\b(clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing))(:?\s+)(?=[\w./-]*#\d|GH-\d|https?:)/gi;

const asPlainText = (text: string): string =>
  printable(text).replace(SKIPS_CI, "($1)").replace(CLOSES_ISSUE, "$1$2issue ");

/** `state` is redacted. `merged` holds the `startEvent` of each attempt whose changes are in the commit. */
export function commitMessage(state: RunState, id: string, merged: Set<number>): string {
  const task = state.tasks.get(id);
  const attempts = (task?.units ?? []).flatMap(({ steps }) => {
    const all = steps.flatMap((step) => step.attempts);
    // A chain's writer says more about the change than the formatter after it.
    return all.some(({ startEvent }) => merged.has(startEvent))
      ? (all.findLast(({ writer }) => writer) ?? all.at(-1) ?? [])
      : [];
  });
  const [only, second] = attempts;
  const ofFix = () => firstSentence(followUpsByFix(state).get(id) ?? "fix what the checks or the review found");
  const subject = task?.by === "review" || !only ? ofFix() : second ? `${attempts.length} items` : summaryOf(only);
  const body = second ? itemLines(attempts) : only?.writer ? cut(asText(only.output ?? "").trim(), BODY_CHARS) : "";
  return `${sections(
    gist(asPlainText(gist(`${id}: ${subject}`, 1000)), SUBJECT_CHARS),
    // An indented line is no trailer, comment or start of a patch.
    asPlainText(body).replace(/^(?=.)/gm, "    "),
    `Wavework-Run: ${state.run}`,
  )}\n`;
}

const firstSentence = (text: string): string =>
  (text.trim().split(/\n|(?<=[.!?]) (?=\p{Lu})/u, 1)[0] ?? "").replace(/[.:]$/, "");

const summaryOf = ({ basis, commands }: Attempt): string =>
  firstSentence(basis.prompt) || `run ${commands?.[0]?.command ?? "its command"}`;

function itemLines(attempts: Attempt[]): string {
  const lines = attempts.slice(0, MOST_ITEMS).map((attempt) => gist(summaryOf(attempt), 100));
  const more = attempts.length - lines.length;
  return bullets(more ? [...lines, `and ${more} more`] : lines);
}
