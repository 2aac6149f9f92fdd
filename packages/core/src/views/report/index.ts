export { reportHtml, reportJson } from "./html.ts";
export type { ReportOptions } from "./options.ts";
