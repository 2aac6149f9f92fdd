import { type Diagnostic, inOneLine, Refusal } from "./diagnostic.ts";

const MOST = 200;

/** Gathers diagnostics, so that all of them are reported at once. */
export interface Problems {
  /** Takes a function, so that nothing is worked out for a diagnostic past the last that is kept. */
  add(make: () => Diagnostic): void;
  /** Each one once: file by file, in source order. */
  list(): Diagnostic[];
}

export function createProblems(): Problems {
  const found = new Map<string, Diagnostic>();
  let more = false;
  let made = 0;
  return {
    add(make) {
      if (made++ >= MOST * 10 || found.size >= MOST) {
        more = true;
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
      return more ? [...all, { message: "there may be more mistakes than these", fix: "mend these first" }] : all;
    },
  };
}

/** Returns `result`, unless there is a problem to refuse it for. */
export function unlessRefused<T>(problems: Problems, result: T | undefined): T {
  const diagnostics = problems.list();
  if (diagnostics.length > 0) throw new Refusal(diagnostics);
  if (result === undefined) throw new Error("loading gave neither a result nor a diagnostic");
  return result;
}
