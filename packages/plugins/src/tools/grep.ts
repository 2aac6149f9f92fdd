import { defineTool, type LineMatch } from "@wavework/sdk";
import { cutPoint, fitting } from "./bounds.ts";

const MAX_MATCHES = 200;
const AROUND_CHARS = 300;

export const grep = defineTool({
  description:
    "Finds the lines that match a regular expression, and gives each as path:line:text. " +
    "The syntax is JavaScript's, one line at a time; start with (?i) to ignore case, and put a backslash before " +
    "any of ()[]{}.*+?|^$ that you mean literally. It skips binary files, files over 10 MB, and what .gitignore " +
    "hides, though you can name an ignored file or folder as the path.",
  input: {
    type: "object",
    properties: {
      pattern: { type: "string", minLength: 1, maxLength: 2000 },
      path: { type: "string", description: "A file, a folder or a glob such as **/*.py. By default, everywhere." },
    },
    required: ["pattern"],
    additionalProperties: false,
  },
  readOnly: true,
  uses: ["files"],
  async run({ pattern, path }, { workspace, signal }) {
    const source = pattern.replace(/^\(\?i\)/, "");
    const flags = (source === pattern ? "" : "i") + (/\\[pP]\{/.test(source) ? "u" : "");
    const matches = await workspace.search(new RegExp(source, flags), { path, limit: MAX_MATCHES + 1, signal });
    if (matches.length === 0) return "No line matches.";
    const page = fitting(matches.slice(0, MAX_MATCHES).map(shown));
    if (page.length === matches.length) return page.join("\n");
    return `${page.join("\n")}\n[Only the first ${page.length} matches. Narrow the pattern or the path for the rest.]`;
  },
});

function shown({ path, line, column, text }: LineMatch): string {
  const [start, end] = [cutPoint(text, column - AROUND_CHARS), cutPoint(text, column + AROUND_CHARS)];
  return `${path}:${line}:${start > 0 ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`;
}
