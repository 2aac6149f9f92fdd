import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";
import type { Findings } from "../../evaluation/statistics/findings.ts";
import { columns, mark, type Paint, paintFor } from "../terminal.ts";
import { choiceTable, LADDERS_TITLE, leadingLadders } from "./choices.ts";
import { adviceSentences, lineToPaste, noteSentences, shortfallSentences } from "./sentences.ts";

const WIDTH = 80;
const GAP = "  ";

/** Later lines are indented by `hang`. */
function wrapped(text: string, hang = ""): string {
  return wrapAnsi(text, WIDTH - hang.length, { hard: true }).replaceAll("\n", `\n${hang}`);
}

function tableLines(findings: Findings, paint: Paint): string[] {
  const { head, variants, ladders } = choiceTable(findings);
  const leading = leadingLadders(findings);
  const shown = ladders.filter(({ choice }) => leading.includes(choice));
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
  const some = shown.length < ladders.length ? ` (${shown.length} of ${ladders.length})` : "";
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
