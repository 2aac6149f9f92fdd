// The page's cases, with each variant's answers side by side.
import { CASE_GROUPS, type CaseGroup, type Findings } from "../../evaluation/statistics/findings.ts";
import { cutMiddle } from "../../text/quote.ts";
import { cost, counted, grouped } from "../format.ts";
import { type Markup, markup } from "../page/markup.ts";
import { nameOf } from "./choices.ts";

export interface Answer {
  /** An index of the findings' variants. */
  variant: number;
  repeat: number;
  /** What `wavework show EVAL ROW` takes. */
  row: number;
  status: "passed" | "failed" | "unscored";
  output: string;
  reason?: string;
  costUsd?: number;
}

export interface ShownCase {
  number: number;
  values: Record<string, string>;
  answers: Answer[];
}

/** Gives the cases at these indexes, in the same order. */
export type ReadCases = (indexes: number[]) => ShownCase[] | Promise<ShownCase[]>;

const MOST = { chars: 1500, values: 12, answers: 3 };

const GROUPS: Record<CaseGroup, { title: string; most: number }> = {
  belowBaseline: { title: "Regressions: a variant did worse than in the baseline", most: 100 },
  belowFirst: { title: "Regressions: a variant did worse than the first", most: 100 },
  aboveFirst: { title: "Improvements: a variant did better than the first", most: 25 },
  flaky: { title: "Flaky: repeats disagreed", most: 25 },
  failed: { title: "Always failed", most: 25 },
  unscored: { title: "Not scored for every variant", most: 25 },
  passed: { title: "Always passed", most: 10 },
};

const TONES = { passed: "good", failed: "bad", unscored: "stopped" };

const shortened = (text: string): string => cutMiddle(text, MOST.chars);

function answerMarkup({ status, output, reason, row, costUsd }: Answer, times: number): Markup {
  const about = [times > 1 && `${times} times`, `row ${row}`, costUsd !== undefined && cost(costUsd)].filter(Boolean);
  return markup`<div class="answer ${TONES[status]}">
<p><span class="pill">${status}</span> <span class="under">${about.join(" · ")}</span></p>
${output ? markup`<p class="code text">${shortened(output)}</p>` : markup`<p class="under">No answer</p>`}
${reason && markup`<p class="reason text">${shortened(reason)}</p>`}
</div>`;
}

/** Repeats that gave the same answer are shown once. One answer of each status comes before any second one. */
function answersMarkup(name: string, answers: Answer[]): Markup {
  const distinct = new Map<string, { answer: Answer; times: number }>();
  for (const answer of answers.toSorted((a, b) => a.repeat - b.repeat)) {
    const key = JSON.stringify([answer.status, answer.output, answer.reason]);
    const { answer: earliest = answer, times = 0 } = distinct.get(key) ?? {};
    distinct.set(key, { answer: earliest, times: times + 1 });
  }
  const all = [...distinct.values()];
  const leading = Object.keys(TONES).flatMap((status) => all.find(({ answer }) => answer.status === status) ?? []);
  const shown = [...new Set([...leading, ...all])].slice(0, MOST.answers);
  const passes = answers.filter(({ status }) => status === "passed").length;
  return markup`<div><h3>${name}${answers.length > 1 && ` · passed ${passes} of ${answers.length}`}</h3>
${shown.map(({ answer, times }) => answerMarkup(answer, times))}
${answers.length === 0 && markup`<p class="under">Not run</p>`}
${all.length > shown.length && markup`<p class="under">${counted(all.length - shown.length, "other answer")} left out</p>`}
</div>`;
}

function caseMarkup(findings: Findings, { number, values, answers }: ShownCase): Markup {
  const entries = Object.entries(values);
  const shown = entries
    .slice(0, MOST.values)
    .map(([column, value]) => markup`<dt>${shortened(column)}</dt><dd class="text">${shortened(value)}</dd>`);
  const sides = findings.variants.map((choice, index) => {
    const own = answers.filter(({ variant }) => variant === index);
    const remark = choice.belowBaseline.includes(number - 1) ? " · worse than in the baseline" : "";
    return answersMarkup(nameOf(findings, choice) + remark, own);
  });
  return markup`<article class="case"><b>Case ${number}</b><dl>${shown}</dl>
${entries.length > MOST.values && markup`<p class="under">${counted(entries.length - MOST.values, "more column")} left out</p>`}
<div class="sides">${sides}</div></article>\n`;
}

/** A fold for each group that has cases, of which the first is open. Only the cases that are shown are read. */
export async function casesMarkup(findings: Findings, read: ReadCases): Promise<Markup[]> {
  const groups = CASE_GROUPS.filter((group) => findings.groups[group].length > 0).map((group) => ({
    title: GROUPS[group].title,
    total: findings.groups[group].length,
    indexes: findings.groups[group].slice(0, GROUPS[group].most),
  }));
  const waiting = [...(await read(groups.flatMap(({ indexes }) => indexes)))];
  return groups.map(({ title, total, indexes }, place) => {
    const cases = waiting.splice(0, indexes.length).map((shown) => caseMarkup(findings, shown));
    const left = total - indexes.length;
    const some =
      left > 0 &&
      markup`<p class="under">These are the first ${indexes.length}, which leaves out ${grouped(left)}.</p>`;
    return markup`<details${place === 0 && " open"}><summary>${title} <span class="pill">${grouped(total)}</span></summary>${some}\n${cases}</details>\n`;
  });
}
