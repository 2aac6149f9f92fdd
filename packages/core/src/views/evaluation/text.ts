import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";
import type { Findings } from "../../evaluation/statistics/findings.ts";
import { counted } from "../format.ts";
import { columns, mark, type Paint, paintFor } from "../terminal.ts";
import { type ChoiceRow, choiceTable, LADDERS_TITLE, recommendedOf } from "./choices.ts";
import { adviceSentences, lineToPaste, noteSentences, shortfallSentences } from "./sentences.ts";

const WIDTH = 80;
const GAP = "  ";
const MOST_LADDERS = 4;

/** Later lines are indented by `hang`. */
function wrapped(text: string, hang = ""): string {
  return wrapAnsi(text, WIDTH - hang.length, { hard: true }).replaceAll("\n", `\n${hang}`);
}

/** The ladders that the advice names, and then those that pass most, in their order of cost. */
function laddersToShow(findings: Findings, ladders: ChoiceRow[]): ChoiceRow[] {
  const unproven = "unproven" in findings.advice ? findings.advice.unproven : [];
  const named = [recommendedOf(findings), ...unproven.map(({ choice }) => choice)];
  const merit = ({ choice }: ChoiceRow) => Number(named.includes(choice)) * 2 + (choice.rate ?? 0);
  const best = ladders.toSorted((a, b) => merit(b) - merit(a)).slice(0, MOST_LADDERS);
  return ladders.filter((row) => best.includes(row));
}

function tableLines(findings: Findings, paint: Paint): string[] {
  const { head, variants, ladders } = choiceTable(findings);
  const shown = laddersToShow(findings, ladders);
  const rows = [...variants, ...shown];
  const [titles = [], ...cells] = columns(
    [
      [...head.figures, ...head.verdicts],
      ...rows.map((row) => [...row.figures, ...row.verdicts.map(({ text }) => text)]),
    ],
    "r".repeat(head.figures.length) + "l".repeat(head.verdicts.length),
  );
  const room = Math.max(0, WIDTH - titles.join(GAP).length - GAP.length);
  const widths = ["Variant", ...rows.map(({ name }) => name)].map((name) => stringWidth(name));
  const nameWidth = Math.max(0, ...widths.filter((width) => width <= room));

  /** A name that is too long for its column has a line to itself. */
  function rowLine(name: string, rest: string[]): string {
    const spare = nameWidth - stringWidth(name);
    const start = spare < 0 ? `${wrapped(name)}\n${" ".repeat(nameWidth)}` : name + " ".repeat(spare);
    return [start, ...rest].join(GAP).trimEnd();
  }

  const colors = { good: paint.green, bad: paint.red };
  const lines = rows.map(({ name, figures, verdicts }, index) => {
    const tinted = (cells[index] ?? []).map((cell, column) => {
      const tone = verdicts[column - figures.length]?.tone;
      return tone ? cell.replace(/\S+/, colors[tone]) : cell;
    });
    return rowLine(name, tinted);
  });
  const some = shown.length < ladders.length ? ` (${shown.length} of ${counted(ladders.length, "ladder")})` : "";
  if (shown.length) lines.splice(variants.length, 0, paint.dim(`${LADDERS_TITLE}${some}:`));
  return [paint.dim(rowLine("Variant", titles)), ...lines];
}

/** The findings in 80 columns. A recommendation's line of YAML comes last, so print nothing after this. */
export function evaluationText(findings: Findings, options: { color: boolean }): string {
  const paint = paintFor(options.color);
  const [headline, ...reasons] = adviceSentences(findings);
  const paste = lineToPaste(findings);
  const paragraphs = [
    tableLines(findings, paint),
    noteSentences(findings).map((note) => wrapped(note, GAP)),
    shortfallSentences(findings).map((why) => wrapped(`${mark(paint, "failed")} ${why}`, GAP)),
    headline ? [wrapped([paint.bold(headline), ...reasons].join(" "))] : [],
    paste ? [wrapped(paste.lead), paint.cyan(paste.yaml)] : [],
  ];
  return paragraphs
    .filter((lines) => lines.length)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}
