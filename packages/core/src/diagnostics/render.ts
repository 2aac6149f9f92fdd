import type { Diagnostic, Place } from "./diagnostic.ts";
import { printable } from "./printable.ts";

/** How much of a long source line is shown, and how much of that comes before the mistake. */
const WIDTH = 110;
const LEAD = 40;

type Paint = (style: number, text: string) => string;
const [BOLD, DIM, RED, CYAN] = [1, 2, 31, 36];

/** Each diagnostic with its source line, the place underlined, and its fix. Ends with a line feed. */
export function renderDiagnostics(diagnostics: Diagnostic[], { color }: { color: boolean }): string {
  const paint: Paint = (style, text) => (color ? `\u001b[${style}m${text}\u001b[0m` : text);
  return diagnostics.map((diagnostic) => renderOne(diagnostic, paint)).join("\n");
}

function renderOne({ place, message, fix }: Diagnostic, paint: Paint): string {
  const where = place ? `${paint(BOLD, indented(`${place.file}:${place.line}:${place.column}:`))} ` : "";
  const lines = [`${where}${paint(RED, "error:")} ${indented(message)}`];
  if (place) lines.push(...excerpt(place, paint));
  if (fix) lines.push(`  ${paint(CYAN, "fix:")} ${indented(fix)}`);
  return `${lines.join("\n")}\n`;
}

const indented = (text: string) => printable(text).replaceAll("\n", "\n       ");

function excerpt({ source, line, column, length }: Place, paint: Paint): string[] {
  const start = column - 1;
  const from = source.length > WIDTH && start > WIDTH - LEAD ? start - LEAD : 0;
  const to = from + WIDTH;
  const before = shown(`${from > 0 ? "…" : ""}${source.slice(from, start)}`);
  const marked = shown(source.slice(start, Math.min(start + length, to)));
  const after = shown(`${source.slice(start + length, to)}${source.length > to ? "…" : ""}`);
  const gutter = (label: string) => paint(DIM, `  ${label.padStart(String(line).length)} |`);
  return [
    `${gutter(String(line))} ${before}${marked}${after}`.trimEnd(),
    `${gutter("")} ${" ".repeat(cells(before))}${paint(RED, "^".repeat(Math.max(1, cells(marked))))}`,
  ];
}

const shown = (text: string) => printable(text).replaceAll("\t", "  ");

/** How many cells of a terminal the text takes. */
function cells(text: string): number {
  const wide = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60]/g;
  return text.replace(/[\u0300-\u036f]/g, "").replace(wide, "  ").length;
}
