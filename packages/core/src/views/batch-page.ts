import type { Json } from "@wavework/sdk";
import type { Results } from "../fanout/results.ts";
import type { BatchState } from "../fanout/state.ts";
import { asText } from "../graph/render.ts";
import { tokensOf } from "../journal/usage.ts";
import { batchResult, leftWithProvider, SCRIPTED } from "./batch.ts";
import { callCounts, compact, cost, grouped, tokenCounts } from "./format.ts";
import { type Content, markup } from "./page/markup.ts";
import { type Figure, section, sheetHtml, table } from "./page/sheet.ts";
import { command } from "./summary.ts";

const MAX = { rows: 500, columns: 40, chars: 500 };

function cellText(value: Json | undefined): string {
  const text = asText(value ?? "");
  return text.length > MAX.chars ? `${text.slice(0, MAX.chars)}…` : text;
}

function rowsSection(title: string, total: number, { names, rows }: Results, sameInAll: string[]): Content {
  if (!total) return false;
  // A wide table keeps both of its ends. The results are on the right, and a reason is beside the row's number.
  const half = MAX.columns / 2;
  const comesFirst = (at: number) => Number(at === 0 || names[at] === "reason");
  const wanted = [...names.keys()]
    .filter((at) => !sameInAll.includes(names[at] ?? ""))
    .sort((a, b) => comesFirst(b) - comesFirst(a));
  const columns = wanted.filter((_, at) => at < half || at >= wanted.length - half);
  const textsOf = (cells: (Json | undefined)[]) => columns.map((at) => cellText(cells[at]));
  const shown: string[][] = [];
  for (const cells of rows) if (shown.push(textsOf(cells)) === MAX.rows) break;
  const notes = [
    total > MAX.rows && `These are the first ${MAX.rows}. `,
    wanted.length > MAX.columns && `${wanted.length - MAX.columns} columns in the middle are left out. `,
  ].filter(Boolean);
  return section(
    `${title}: ${grouped(total)}`,
    notes.length > 0 && markup`<p class="under">${notes}<code>wavework results</code> gives everything.</p>`,
    table(textsOf(names), shown),
  );
}

function figuresOf(state: BatchState): Figure[] {
  const { rows, usage } = batchResult(state);
  return [
    { name: "Done", value: grouped(rows.done), under: `of ${grouped(rows.total)}` },
    { name: "Failed", value: grouped(rows.failed) },
    { name: "Still to do", value: grouped(rows.pending) },
    { name: "Tokens", value: compact(tokensOf(usage)), under: tokenCounts(usage) },
    { name: "Cost", value: cost(usage.cost_usd), under: callCounts(usage) },
  ];
}

function nextSection(state: BatchState, workspace: string): Content {
  const { batch, status, reason, notices } = batchResult(state);
  const remarks = [reason, leftWithProvider(state), ...notices].filter((text) => typeof text === "string");
  const step = (text: string, ...words: string[]) =>
    markup`<p>${text}: <code>${command(words, { color: false, workspace })}</code></p>`;
  return section(
    "What to do next",
    remarks.map((text) => markup`<p class="text">${text}</p>`),
    status !== "done" && status !== "running" && step("Go on, keeping the finished rows", "resume", batch),
    step("Save the results", "results", batch, "-o", "results.csv"),
    step("Read one row's prompts and replies", "show", batch, "ROW"),
  );
}

/** One page with no script and nothing outside it: how a batch stands, its failed rows, and those that are done. */
export function batchPage(failed: Results, done: Results, workspace: string): string {
  const { state } = done;
  const { name, batch, status, scripted } = batchResult(state);
  return sheetHtml({
    name,
    status,
    id: batch,
    figures: figuresOf(state),
    caveat: scripted && SCRIPTED,
    sections: [
      nextSection(state, workspace),
      rowsSection("Failed", state.failed, failed, ["status"]),
      rowsSection("Done", state.done, done, ["status", "reason"]),
    ],
  });
}
