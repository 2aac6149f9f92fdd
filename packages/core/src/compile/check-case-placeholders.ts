// Mistakes with `{case.COLUMN}`. Left as text, each would be paid for and would then score every case wrongly.

import { report, type Spot } from "../spec/source.ts";
import type { Reach } from "./context.ts";
import { candidatesIn } from "./placeholders.ts";

/** Not in backticks, nor part of `${NAME}` or a pattern's `\p{L}`. */
const WORDS_IN_BRACES = /(?<![\w$`\\{])\{\{? {0,4}(\p{L}[\p{L}\d_. -]{0,200})\}\}?/gu;
const CASE = /^(cases?|row|vars)\./i;
const RESULT = /^(output|result)$/;
const KEEP = "to keep it as text, put it in backticks";

export function checkCasePlaceholders(source: string, at: Spot, { context, hasCase }: Reach): void {
  if (!context.isEvaluated) return;
  const known = candidatesIn(source, context.inputs, context.ids, hasCase).map(({ index }) => index);
  for (const { 0: text, 1: words = "", index } of source.matchAll(WORDS_IN_BRACES)) {
    if (known.includes(index)) continue;
    const name = words.trim();
    const fail = (problem: string, fix: string) => report(at, `${text} ${problem}`, `${fix}; ${KEEP}`, { text });
    if (!hasCase) {
      if (name.startsWith("case."))
        fail(
          "has a value only under expect, which no worker sees",
          "to hand a column to a task, declare it under inputs",
        );
    } else if (isMeantAsPlaceholder(name, at)) {
      const column = name.replace(CASE, "").replaceAll(" ", "_");
      fail(
        "is not a placeholder",
        RESULT.test(name) ? "remove it: every entry of expect is given the result" : `write {case.${column}}`,
      );
    }
  }
}

/** A command's arguments have braces of their own, as in awk's `{print}`. */
const isMeantAsPlaceholder = (name: string, { path }: Spot): boolean => CASE.test(name) || !path.includes("run");
