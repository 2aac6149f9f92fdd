import { delimiter, isAbsolute, join } from "node:path";
import { existing, isWithin } from "../files/real-path.ts";

const found = new Map<string, string | undefined>();

/**
 * Finds a program that Wavework runs outside the sandbox. A writer must not be able to supply it,
 * so it never comes from the workspace or from node_modules, and the first result is cached.
 */
export function findProgram(name: string, path = "/usr/bin:/bin", root?: string): string | undefined {
  const key = JSON.stringify([name, path, root]);
  const trusted = (place: string) =>
    isAbsolute(place) && !place.includes("node_modules") && !(root && isWithin(root, place));
  if (!found.has(key)) {
    const folders = path.split(delimiter).filter(trusted);
    found.set(key, folders.flatMap((folder) => existing(join(folder, name))).find(trusted));
  }
  return found.get(key);
}
