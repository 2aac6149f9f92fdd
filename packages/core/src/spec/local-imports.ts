import { readFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";

const RELATIVE_IMPORT = /\b(?:from|import|require)\s*\(?\s*["'`](\.{1,2}(?:\/[^"'`\n]*)?)["'`]/g;
const ENDINGS = ["", ".ts", ".js", ".mts", ".mjs", ".cts", ".cjs", ".json", "/index.ts", "/index.js"];

export const isFile = (path: string): boolean => {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
};

/** A module and every file that it reaches by relative imports. It reads the text, so lazy imports count too. */
export function withLocalImports(entry: string): string[] {
  const files = new Set([entry]);
  for (const file of files) {
    for (const [, specifier = ""] of readFileSync(file, "utf8").matchAll(RELATIVE_IMPORT)) {
      const target = resolve(dirname(file), specifier);
      const candidates = [target.replace(/\.([cm]?)js$/, ".$1ts"), ...ENDINGS.map((ending) => target + ending)];
      for (const found of candidates.filter(isFile)) files.add(found);
    }
  }
  return [...files];
}
