import { defineTool } from "@wavework/sdk";

export const edit = defineTool({
  description:
    "Replaces one stretch of a text file and leaves the rest as it is. `old` must occur exactly once, character " +
    "for character, indentation included: copy it from the file without read's line numbers, and take in " +
    "neighbouring lines until it is unique. The file keeps its kind of line ending.",
  input: {
    type: "object",
    properties: {
      path: { type: "string", description: "Relative to the workspace." },
      old: { type: "string", description: "The text to replace." },
      new: { type: "string", description: "What takes its place. Empty to delete it." },
    },
    required: ["path", "old", "new"],
    additionalProperties: false,
  },
  uses: ["files"],
  writesThroughContext: true,
  async run({ path, old, new: replacement }, { workspace }) {
    if (old === "") throw new Error("`old` is empty: give the text to replace, or use write for a whole file");
    if (old === replacement) throw new Error("`old` and `new` are the same, so nothing would change");
    let line = 0;
    await workspace.update(path, (content) => {
      const { start, end } = findOnce(content, old, path);
      line = content.slice(0, start).split("\n").length;
      // `read` shows no carriage returns, so new lines end as the line that they go into does.
      const lineEnd = content.indexOf("\n", start);
      const crlf = content[(lineEnd < 0 ? content.lastIndexOf("\n") : lineEnd) - 1] === "\r" && !old.includes("\r");
      return (
        content.slice(0, start) + (crlf ? replacement.replace(/\r?\n/g, "\r\n") : replacement) + content.slice(end)
      );
    });
    return `Edited ${path} at line ${line}.`;
  },
});

/** Where `old` is. Unless it spells out carriage returns, its line feeds match either kind of line ending. */
function findOnce(content: string, old: string, path: string): { start: number; end: number } {
  const exact = old.includes("\r");
  const text = exact ? content : content.replaceAll("\r\n", "\n");
  const at = text.indexOf(old);
  if (at < 0) throw new Error(`\`old\` is not in ${path}: ${advice(text, old)}`);
  const again = text.indexOf(old, at + 1);
  if (again >= 0) {
    const [first, second] = [at, again].map((index) => text.slice(0, index).split("\n").length);
    throw new Error(
      `\`old\` is in ${path} more than once, first at lines ${first} and ${second}: add the text around it`,
    );
  }
  const inContent = (index: number) => {
    let position = 0;
    for (let passed = 0; passed < index; passed++) position += !exact && content.startsWith("\r\n", position) ? 2 : 1;
    return position;
  };
  return { start: inContent(at), end: inContent(at + old.length) };
}

function advice(text: string, old: string): string {
  if (old.includes("[redacted]")) return "[redacted] stands for a secret, so match only the text on one side of it";
  const squeezed = (each: string) => each.replace(/\s+/g, "");
  if (squeezed(text).includes(squeezed(old))) return "it differs in spaces, tabs or line breaks; copy them exactly";
  return "read the file again, since it may have changed, and copy the text exactly";
}
