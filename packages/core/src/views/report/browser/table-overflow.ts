import type { StateCore } from "markdown-it";

/** Markdown drops the cells beyond the header's width. This rule puts them in the row's last cell. */
export function keepTableOverflow({ src, tokens }: StateCore): void {
  const lines = src.split("\n");
  for (const [at, { type, map }] of tokens.entries()) {
    if (type !== "tr_open" || !map || tokens[at + 1]?.type !== "td_open") continue;
    // Each cell is three tokens, with its text in the middle one.
    let width = 0;
    while (tokens[at + 1 + 3 * width]?.type === "td_open") width++;
    const cells = cellsOf(lines[map[0]] ?? "");
    const last = tokens[at + 3 * width - 1];
    if (!last || cells.length <= width) continue;
    const rest = cells.slice(width - 1).join("|");
    last.content = rest.replaceAll("\\|", "|").trim();
  }
}

/** The line may lie in a list or a quotation. */
function cellsOf(line: string): string[] {
  const row = line.trimEnd().replace(/^[\s>]*\|?|(?<!\\)\|$/g, "");
  return row.split(/(?<!\\)\|/);
}
