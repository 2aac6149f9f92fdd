import { defineTool } from "@wavework/sdk";
import { cutPoint, fitting, PAGE_CHARS } from "./bounds.ts";

const PAGE_LINES = 2000;
const LINE_CHARS = PAGE_CHARS - 1000;

export const read = defineTool({
  description:
    "Reads a text file in the workspace. Each line comes after its number and a tab, which are not part of the file. " +
    "A long file comes a page at a time, and the page's last line says how to get the next. " +
    "To find something in a large file, grep for it and read from there. You can read several files in one turn.",
  input: {
    type: "object",
    properties: {
      path: { type: "string", description: "Relative to the workspace." },
      offset: { type: "integer", minimum: 0, description: "The line to start at, counted from 1." },
      limit: { type: "integer", minimum: 1, description: `The most lines to give. ${PAGE_LINES} by default.` },
    },
    required: ["path"],
    additionalProperties: false,
  },
  readOnly: true,
  uses: ["files"],
  async run({ path, offset, limit = PAGE_LINES }, { workspace }) {
    const text = (await workspace.read(path)).replace(/^\ufeff/, "");
    if (text === "") return `[${path} is empty]`;
    const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
    const first = offset || 1;
    if (first > lines.length) throw new Error(`offset ${first} is past the end of ${path}, at line ${lines.length}`);
    const wanted = lines.slice(first - 1, first - 1 + Math.min(limit, PAGE_CHARS));
    const page = fitting(wanted.map((line, index) => `${first + index}\t${shortened(line)}`));
    const last = first + page.length - 1;
    if (text.includes("\r\n")) page.push("[Lines end in CRLF, not shown. edit keeps that; write does not add it.]");
    if (last < lines.length) {
      page.push(`[Lines ${first} to ${last} of ${lines.length}. For more, read with offset ${last + 1}.]`);
    }
    return page.join("\n");
  },
});

function shortened(line: string): string {
  const end = cutPoint(line, LINE_CHARS);
  if (end === line.length) return line;
  return `${line.slice(0, end)}[${line.length - end} more characters in this line: grep shows the text around a match]`;
}
