// The findings as HTML, for the page and for GitHub's step summary. No piece holds an empty line, at which GitHub
// would go back to reading Markdown.
import type { Findings } from "../../evaluation/statistics/findings.ts";
import { type Markup, markup } from "../page/markup.ts";
import { type ChoiceRow, choiceTable, LADDERS_TITLE, recommendedOf } from "./choices.ts";
import { adviceSentences, lineToPaste, noteSentences, shortfallSentences } from "./sentences.ts";

export function tableMarkup(findings: Findings): Markup {
  const { head, variants, ladders } = choiceTable(findings);
  const rowOf = ({ choice, name, figures, verdicts }: ChoiceRow) => {
    const recommended = choice === recommendedOf(findings) && markup` <b class="pill good">recommended</b>`;
    const numbers = figures.map((figure) => markup`<td align="right">${figure}</td>`);
    const words = verdicts.map(({ text, tone }) => markup`<td><span class="${tone}">${text}</span></td>`);
    return markup`<tr><td>${name}${recommended}</td>${numbers}${words}</tr>\n`;
  };
  const titles = [
    head.figures.map((title) => markup`<th align="right">${title}</th>`),
    head.verdicts.map((title) => markup`<th>${title}</th>`),
  ];
  const span = 1 + head.figures.length + head.verdicts.length;
  const divider = ladders.length > 0 && markup`<tr><th colspan="${span}" align="left">${LADDERS_TITLE}</th></tr>\n`;
  return markup`<table>\n<tr><th>Variant</th>${titles}</tr>\n${variants.map(rowOf)}${divider}${ladders.map(rowOf)}</table>\n`;
}

export const notesMarkup = (findings: Findings): Markup[] =>
  noteSentences(findings).map((note) => markup`<p class="under">${note}</p>\n`);

/** Why the evaluation fails, and what it recommends. Empty if there is neither. */
export function conclusionMarkup(findings: Findings): Markup[] {
  const parts = shortfallSentences(findings).map((why) => markup`<p><b class="bad">✗</b> ${why}</p>\n`);
  const [headline, ...reasons] = adviceSentences(findings);
  if (headline) parts.push(markup`<p><b>${headline}</b> ${reasons.join(" ")}</p>\n`);
  const paste = lineToPaste(findings);
  if (paste) parts.push(markup`<p class="under">${paste.lead}</p>\n<pre>${paste.yaml}</pre>\n`);
  return parts;
}

/** The same findings as the terminal's, for a GitHub step summary. The caller adds a heading. */
export const evaluationMarkdown = (findings: Findings): string =>
  markup`${tableMarkup(findings)}${notesMarkup(findings)}${conclusionMarkup(findings)}\n`.source;
