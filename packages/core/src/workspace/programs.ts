import { delimiter, isAbsolute, join } from "node:path";
import { existing, isWithin } from "./real-path.ts";

/** Finds a program that Wavework runs outside the sandbox. It never comes from a folder that a writer could fill. */
export function findProgram(name: string, path = "/usr/bin:/bin", root?: string): string | undefined {
  return path
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !folder.includes("node_modules") && !(root && isWithin(root, folder)))
    .flatMap((folder) => existing(join(folder, name)))
    .find((program) => !(root && isWithin(root, program)));
}
