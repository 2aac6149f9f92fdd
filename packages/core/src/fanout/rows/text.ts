import { createReadStream } from "node:fs";
import { codeOf, messageOf, Refusal, refuse } from "../../diagnostics/diagnostic.ts";

export const MOST_ROW_CHARS = 16 * 2 ** 20;

/** A file's text in pieces, with every kind of line end as a line feed. */
export async function* textOf(file: string): AsyncGenerator<string> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  const notText = () => refuse(`cannot read ${file}: it is not UTF-8 text`, 'save it as "CSV UTF-8", or as UTF-8 text');
  let afterReturn = false;
  try {
    for await (const bytes of createReadStream(file)) {
      const text = decoder.decode(bytes, { stream: true });
      if (text.includes("\0")) notText();
      yield (afterReturn ? text.replace(/^\n/, "") : text).replace(/\r\n?/g, "\n");
      afterReturn = text.endsWith("\r");
    }
    decoder.decode();
  } catch (error) {
    if (error instanceof Refusal) throw error;
    if (error instanceof TypeError) notText();
    const causes: Record<string, string> = { ENOENT: "there is no such file", EISDIR: "it is a folder" };
    refuse(`cannot read ${file}: ${causes[codeOf(error) ?? ""] ?? messageOf(error)}`);
  }
}

/** The lines that are not blank, trimmed, with their numbers. */
export async function* filledLines(file: string): AsyncGenerator<[number, string]> {
  let [number, rest] = [0, ""];
  for await (const piece of textOf(file)) {
    const lines = piece.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    for (const line of lines) {
      number++;
      if (line.trim()) yield [number, line.trim()];
    }
    if (rest.length > MOST_ROW_CHARS) refuse(`${file}:${number + 1}: a row can hold at most 16 MB`);
  }
  if (rest.trim()) yield [number + 1, rest.trim()];
}
