export type { ReportOptions } from "./data.ts";
export { reportHtml, reportJson } from "./html.ts";
