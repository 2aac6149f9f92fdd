import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { relative } from "node:path";
import { type Diagnostic, messageOf } from "../diagnostics/diagnostic.ts";

/** A path as messages show it. */
export const shownPath = (file: string): string => relative(process.cwd(), file) || ".";

/** The text of a file that users write, or why it cannot be had. */
export function readText(file: string, maxMegabytes = 16): string | Diagnostic {
  const cannot = (cause: string, fix?: string) => ({ message: `cannot read ${shownPath(file)}: ${cause}`, fix });
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats) return cannot("there is no such file");
    if (!stats.isFile() && !stats.isFIFO()) return cannot(stats.isDirectory() ? "it is a folder" : "it is not a file");
    if (stats.size > maxMegabytes * 2 ** 20) {
      return cannot(`it is larger than ${maxMegabytes} MB`, "move long text into files of its own");
    }
    return decodeText(readFileSync(file), shownPath(file));
  } catch (error) {
    return cannot(messageOf(error));
  }
}

/** `name` says where the bytes came from. */
export function decodeText(bytes: Uint8Array, name: string): string | Diagnostic {
  const message = `cannot read ${name}: it is not UTF-8 text`;
  const fix = "save it with the encoding UTF-8";
  if (!isUtf8(bytes)) return { message, fix };
  if (bytes.includes(0)) return { message: `${message}, as it holds a NUL character`, fix: `remove that, or ${fix}` };
  return new TextDecoder().decode(bytes);
}
