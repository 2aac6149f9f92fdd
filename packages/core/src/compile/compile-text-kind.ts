import type { TextKind } from "@wavework/sdk";
import { messageOf } from "../diagnostics/diagnostic.ts";
import type { Reference, ValueTemplate } from "../graph/task.ts";
import { report, type Spot } from "../spec/source.ts";
import { checkPath } from "./check-paths.ts";
import { compileShellText, compileTemplate, compileValue } from "./compile-template.ts";
import type { Reach } from "./context.ts";

/** Text whose meaning a plugin has declared. `shellAdvice` says how else a value can reach a shell command. */
export function compileTextOfKind(
  kind: TextKind,
  text: string,
  at: Spot,
  reach: Reach,
  shellAdvice: (placeholder: string) => string,
): ValueTemplate {
  if (kind === "shell") return compileShellText(text, at, reach, shellAdvice);
  if (kind === "regex") return compilePattern(text, at, reach);
  const path = compileValue(text, at, reach);
  checkPath("text" in path ? path.text : [text], at);
  return path;
}

/** A value inside a pattern stays text, or a model's `.*` would pass any report. A lone input or column is the user's own pattern. */
function compilePattern(source: string, at: Spot, reach: Reach): ValueTemplate {
  const parts = compileTemplate(source, at, reach);
  try {
    new RegExp(parts.map((part) => (typeof part === "string" ? part : "x")).join(""));
  } catch (error) {
    const fix = "write a JavaScript regular expression, or use contains for plain text";
    report(at, messageOf(error).replace("Invalid", "invalid"), fix);
  }
  const stays = (part: Reference) => (part.root === "inputs" || part.root === "case") && parts.length === 1;
  return { text: parts.map((part) => (typeof part === "string" || stays(part) ? part : { ...part, inPattern: true })) };
}
