import { readFileSync, statSync } from "node:fs";
import { relative } from "node:path";
import { type Diagnostic, messageOf } from "../diagnostics/diagnostic.ts";

/** A path as messages show it. */
export const shownPath = (file: string): string => relative(process.cwd(), file) || ".";

/** The text of a file that users write, or why it cannot be had. */
export function readText(file: string, mostMegabytes = 16): string | Diagnostic {
  const cannot = (cause: string, fix?: string) => ({ message: `cannot read ${shownPath(file)}: ${cause}`, fix });
  const notText = () => cannot("it is not UTF-8 text", "save it with the encoding UTF-8");
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats) return cannot("there is no such file");
    if (!stats.isFile() && !stats.isFIFO()) return cannot(stats.isDirectory() ? "it is a folder" : "it is not a file");
    if (stats.size > mostMegabytes * 2 ** 20) {
      return cannot(`it is larger than ${mostMegabytes} MB`, "move long text into files of its own");
    }
    const text = new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file));
    return text.includes("\0") ? notText() : text;
  } catch (error) {
    return error instanceof TypeError ? notText() : cannot(messageOf(error));
  }
}
