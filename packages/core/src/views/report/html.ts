import script from "inline:./browser/main.tsx";
import style from "inline:./browser/style.css";
import { printable } from "../../diagnostics/printable.ts";
import type { RunState } from "../../journal/state.ts";
import { Markup, markup } from "../page/markup.ts";
import { pageHtml } from "../page/shell.ts";
import { plainText } from "../plain-text.ts";
import { reportData } from "./data.ts";
import type { ReportOptions } from "./options.ts";

/** A colour code in a changed file is part of the change, so a diff shows it. */
function shownValue(key: string, value: unknown): unknown {
  if (typeof value !== "string") return value;
  return key === "diff" ? printable(value) : plainText(value);
}

/** The page's data. It holds no `<`, so it cannot end the element that it sits in. */
export const reportJson = (state: RunState, options: ReportOptions): string =>
  JSON.stringify(reportData(state, options), shownValue).replaceAll("<", "\\u003c");

/** One page with nothing outside it. All of the run's text reaches it as JSON, and never as markup. */
export function reportHtml(state: RunState, options: ReportOptions): string {
  const body = markup`<noscript>This report needs JavaScript. In a terminal, wavework show gives the same run as text.</noscript>
<div id="app"></div>
<script type="application/json" id="data">${new Markup(reportJson(state, options))}</script>`;
  return pageHtml({ title: state.name, body, style, script, live: options.live });
}
