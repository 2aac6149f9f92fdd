import style from "inline:./evaluation.css";
import type { Findings } from "../../evaluation/statistics/findings.ts";
import { cost, counted, grouped } from "../format.ts";
import { markup } from "../page/markup.ts";
import { type Figure, section, sheetHtml } from "../page/sheet.ts";
import { casesMarkup, type ReadCases } from "./cases.ts";
import { plot } from "./plot.ts";
import { conclusionMarkup, notesMarkup, tableMarkup } from "./summary-markup.ts";

export interface EvaluationFacts {
  name: string;
  id: string;
  status: string;
  /** All that the evaluation spent. Null if a price is unknown. */
  spentUsd: number | null;
  /** What to know before trusting the figures, such as that the replies are scripted. */
  caveat?: string | false;
}

function figuresOf({ cases, variants, groups }: Findings, { spentUsd }: EvaluationFacts): Figure[] {
  const compared = variants.some(({ againstFirst, againstBaseline }) => againstFirst ?? againstBaseline);
  const regressions = groups.belowBaseline.length + groups.belowFirst.length;
  return [
    { name: "Cases", value: grouped(cases), under: `by ${counted(variants.length, "variant")}` },
    compared
      ? { name: "Regressions", value: grouped(regressions), under: "case by case" }
      : { name: "Always passed", value: grouped(groups.passed.length) },
    { name: "Spent", value: cost(spentUsd) },
  ];
}

/** One page with no script and nothing outside it: the conclusion, the plot and its figures, and then the cases. */
export async function evaluationPage(findings: Findings, facts: EvaluationFacts, read: ReadCases): Promise<string> {
  const { name, id, status, caveat } = facts;
  const conclusion = conclusionMarkup(findings);
  return sheetHtml({
    name,
    id,
    status,
    caveat,
    style,
    figures: figuresOf(findings, facts),
    sections: [
      conclusion.length > 0 && markup`<section class="card conclusion">${conclusion}</section>\n`,
      section(
        "Pass rate against cost",
        plot(findings),
        markup`<div class="table choices">${tableMarkup(findings)}</div><div>${notesMarkup(findings)}</div>`,
      ),
      section(
        "Cases",
        markup`<p class="under">Each case is under the first heading that fits it. <code>wavework show ${id} ROW</code> prints the prompts and replies behind an answer.</p>`,
        markup`<div>${await casesMarkup(findings, read)}</div>`,
      ),
    ],
  });
}
