import script from "inline:./browser/main.tsx";
import style from "inline:./browser/style.css";
import { createHash } from "node:crypto";
import { printable } from "../../diagnostics/printable.ts";
import type { RunState } from "../../journal/state.ts";
import { type ReportOptions, reportData } from "./data.ts";

/** The page's data. It holds no `<`, so it cannot end the element that it sits in. */
export const reportJson = (state: RunState, options: ReportOptions): string =>
  JSON.stringify(reportData(state, options), (_, value) =>
    typeof value === "string" ? printable(value) : value,
  ).replaceAll("<", "\\u003c");

const hashOf = (text: string): string => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

/** One page with nothing outside it. All of the run's text reaches it as JSON, and never as markup. */
export function reportHtml(state: RunState, options: ReportOptions): string {
  const policy = [
    "default-src 'none'",
    `script-src ${hashOf(script)}`,
    `style-src ${hashOf(style)}`,
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    ...(options.live ? ["connect-src 'self'"] : []),
  ].join("; ");
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<link rel="icon" href="data:,">
<title>Wavework report</title>
<style>${style}</style>
</head>
<body>
<noscript>This report needs JavaScript. In a terminal, wavework show gives the same run as text.</noscript>
<div id="app"></div>
<script type="application/json" id="data">${reportJson(state, options)}</script>
<script>${script}</script>
</body>
</html>
`;
}
