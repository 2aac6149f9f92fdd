import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The path of a program that some tests need. Without it they are skipped, unless WAVEWORK_NO_SKIP is set. */
export function findProgram(name) {
  const found = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
  if (!found && process.env.WAVEWORK_NO_SKIP) throw new Error(`${name} is not installed, and no test may be skipped`);
  return found;
}
