import { type Diagnostic, inOneLine, Refusal } from "./diagnostic.ts";

const MOST_KEPT = 200;
/** Repeats count too, so that a file that makes one mistake endlessly still ends soon. */
const MOST_ADDED = MOST_KEPT * 10;

/** Gathers diagnostics, so that all of them are reported at once. */
export interface Problems {
  /** Takes a function, so that a diagnostic past the limit costs nothing to build. */
  add(make: () => Diagnostic): void;
  /** The diagnostics without repeats: file by file, in source order. */
  list(): Diagnostic[];
}

export function createProblems(): Problems {
  const found = new Map<string, Diagnostic>();
  let overflowed = false;
  let added = 0;
  return {
    add(make) {
      if (added++ >= MOST_ADDED || found.size >= MOST_KEPT) {
        overflowed = true;
        return;
      }
      const diagnostic = make();
      found.set(inOneLine(diagnostic), diagnostic);
    },
    list() {
      const all = [...found.values()];
      const files = [...new Set(all.map(({ place }) => place?.file))];
      all.sort(
        ({ place: a }, { place: b }) =>
          files.indexOf(a?.file) - files.indexOf(b?.file) || (a && b ? a.line - b.line || a.column - b.column : 0),
      );
      return overflowed ? [...all, { message: "there may be more mistakes than these", fix: "fix these first" }] : all;
    },
  };
}

/** Throws a `Refusal` if there are any problems. Otherwise returns `result`. */
export function unlessRefused<T>(problems: Problems, result: T | undefined): T {
  const diagnostics = problems.list();
  if (diagnostics.length > 0) throw new Refusal(diagnostics);
  if (result === undefined) throw new Error("loading gave neither a result nor a diagnostic");
  return result;
}
