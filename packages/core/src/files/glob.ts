import { basename, isAbsolute, posix } from "node:path";
import { matchInTime } from "@wavework/sdk";
import picomatch from "picomatch";
import { type IgnoreRules, rulesFor } from "./ignore-rules.ts";
import { checkReadable, locate } from "./locate.ts";
import { isEnvFile } from "./protected-names.ts";
import { statOf } from "./real-path.ts";
import { walk } from "./walk.ts";

export const NO_RULES: IgnoreRules = { prefix: "", inherited: [], frozen: {} };

/** The sorted paths of the files under `within` that tools may read and `.gitignore` doesn't hide. */
export async function readableFiles(root: string, within: string, rules = rulesFor(root)): Promise<string[]> {
  const { files, links } = await walk(root, rules, within);
  return files
    .filter((path) => !isEnvFile(basename(path)))
    .concat(links.filter((path) => leadsToReadableFile(root, path)))
    .sort();
}

function leadsToReadableFile(root: string, path: string): boolean {
  try {
    const location = locate(root, path);
    checkReadable(location);
    return statOf(location.real)?.isFile() ?? false;
  } catch {
    return false;
  }
}

export async function glob(root: string, given: string, rules?: IgnoreRules): Promise<string[]> {
  const pattern = posix.normalize(given.startsWith(`${root}/`) ? given.slice(root.length + 1) : given);
  if (isAbsolute(pattern) || pattern.split("/")[0] === "..") throw new Error(`${given} is outside the workspace`);
  // Parentheses are common in folder names, and as a group they are of use only in an extglob.
  const literal = /[@?!+*]\(/.test(pattern) ? pattern : pattern.replace(/(?<!\\)[()]/g, "\\$&");
  const matches = picomatch(literal, { dot: true });
  const within = /^(?:[^/*?[{(!\\]+\/)*/.exec(pattern)?.[0] ?? "";
  const files = await readableFiles(root, within, rules);
  return matchInTime(() => files.filter((path) => matches(path)));
}
