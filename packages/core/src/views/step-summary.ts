// A run as GitHub's Markdown. Untrusted text appears only inside HTML blocks, escaped, where no Markdown is read.
// GitHub drops a summary above 1 MiB. An escape takes up to 5 bytes, and the limits below stay under that together.

import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import { renderDiagnostics } from "../diagnostics/render.ts";
import type { StoredEvaluation } from "../evaluation/stored.ts";
import type { RunState, Usage } from "../journal/state.ts";
import { sumUsage } from "../journal/usage.ts";
import { allowedFailures } from "./allowed-failures.ts";
import { batchSummary } from "./batch.ts";
import { plainChangeLines, plainLine } from "./changes.ts";
import { evaluationMarkdown } from "./evaluation/summary-markup.ts";
import { counted, duration, grouped, spending, usageCells } from "./format.ts";
import { mermaid } from "./mermaid.ts";
import { plainText } from "./plain-text.ts";
import { roundsOf, waitsOf } from "./rounds.ts";
import { noticeLines, replacedFiles } from "./summary.ts";
import { line } from "./terminal.ts";
import { caveatOn, elapsed, failedThenCostliest, supervisionShare } from "./work.ts";

const MOST_RESULT_CHARS = 100_000;
const MOST_REASON_CHARS = 4000;
const MOST_ROWS = 100;
/** Mermaid draws nothing larger. */
const MERMAID = { chars: 50_000, edges: 500 };

const MARKS = { done: "✅", failed: "❌", stopped: "⏸️", interrupted: "⏹️", running: "⏳" };

const escaped = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const code = (text: string, most: number) => `<code>${escaped(line(text, most))}</code>`;

function block(text: string, most: number): string {
  const shown = `<pre>\n${escaped(plainText(text.slice(0, most)))}\n</pre>`;
  if (text.length <= most) return shown;
  return `${shown}\n\nThe result file has the other ${counted(text.length - most, "character")}.`;
}

const page = (parts: (string | false | undefined)[]) => `${parts.filter(Boolean).join("\n\n")}\n\n`;

/** `result` is the run's result as text. */
export function stepSummary(state: RunState, result: string): string {
  const { status, usage } = state;
  const supervision = supervisionShare(state);
  const figures = [duration(elapsed(state)), ...spending(usage)];
  if (supervision) figures.push(`supervision took ${supervision} of the tokens`);
  return page([
    `<h2>${MARKS[status]} ${code(state.name, 200)}: ${status}</h2>`,
    `<p>Run ${code(state.run, 100)} · ${escaped(figures.join(" · "))}</p>`,
    caveatOn(state),
    state.reason && block(state.reason, MOST_REASON_CHARS),
    ...waitsOf(state).flatMap(({ task, question, replies }) => [
      `<p>${code(task, 100)} asks:</p>`,
      block(question, MOST_REASON_CHARS),
      ...replies.map((reply) => `<p>${code(plainLine(reply), 1300)}</p>`),
    ]),
    ...[
      ...roundsOf(state),
      ...allowedFailures(state),
      ...plainChangeLines(state),
      ...replacedFiles(state),
      ...noticeLines(state),
    ].map((text) => `<p>${code(text, 1300)}</p>`),
    result && `### Result\n\n${block(result, MOST_RESULT_CHARS)}`,
    state.tasks.size > 0 && `### Waves\n\n${graph(state)}\n\n### Tasks\n\n${table(state)}`,
  ]);
}

export function evaluationSummary({ state, findings }: StoredEvaluation): string {
  const heading = `<h2>${MARKS[state.status]} ${escaped(line(state.manifest.name))}: evaluation ${state.status}</h2>`;
  const status = block(batchSummary(state, { color: false }), MOST_REASON_CHARS);
  return `${heading}\n\n${evaluationMarkdown(findings)}\n\n${status}\n`;
}

export const refusalSummary = (diagnostics: Diagnostic[]): string =>
  page([
    `## ${MARKS.failed} Wavework could not run the spec`,
    block(renderDiagnostics(diagnostics, { color: false }).trimEnd(), MOST_RESULT_CHARS),
  ]);

function graph(state: RunState): string {
  const tasks = [...state.tasks.values()];
  const waves = state.flows.get("")?.waves ?? [];
  const edges = tasks.reduce((sum, { needs }) => sum + needs.length, 0);
  const text = edges <= MERMAID.edges ? mermaid(tasks, waves) : undefined;
  if (text && text.length <= MERMAID.chars) return `\`\`\`mermaid\n${text}\n\`\`\``;
  return `${counted(tasks.length, "task")} in ${counted(waves.length, "wave")}: too many to draw here. The report shows them.`;
}

function row(name: string, status: string, usage: Usage, reason = ""): string {
  const figures = usage.calls ? usageCells(usage) : ["", "", ""];
  const numbers = figures.map((figure) => `<td align="right">${escaped(figure)}</td>`).join("");
  return `<tr><td>${name}</td><td>${status}</td>${numbers}<td>${reason && code(reason, 300)}</td></tr>`;
}

/** A large run shows its failures, then its costliest tasks. */
function table(state: RunState): string {
  const tasks = [...state.tasks.values()];
  if (tasks.length > MOST_ROWS) tasks.sort(failedThenCostliest);
  const rest = tasks.splice(MOST_ROWS);
  const sums: [string, Usage[]][] = [
    [`${grouped(rest.length)} more`, rest.map(({ usage }) => usage)],
    ["Dropped tasks", [...state.dropped.values()].map(({ usage }) => usage)],
    ["Supervision", [...state.usageByRole.values()]],
  ];
  return [
    "<table>",
    "<tr><th>Task</th><th>Status</th><th>Calls</th><th>Tokens</th><th>Cost</th><th>Reason</th></tr>",
    ...tasks.map(({ id, status, usage, reason }) => row(code(id, 100), status, usage, reason)),
    ...sums.flatMap(([name, usages]) => (usages.length > 0 ? [row(name, "", sumUsage(usages))] : [])),
    "</table>",
  ].join("\n");
}
