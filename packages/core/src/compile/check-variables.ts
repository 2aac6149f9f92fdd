// Environment variables in other tools' syntax. Wavework fills none into text, so each would be used as it stands.
import { shownPath } from "../spec/read-text.ts";
import { pathText, report, type Spot } from "../spec/source.ts";
import type { Context } from "./context.ts";
import type { Candidate } from "./placeholders.ts";

const CODE = /(`{3,}|~{3,})[\s\S]*?\1|`[^`\n]*`/g;
const ABOUT_WORKFLOWS = /\bworkflows?\b|\bGitHub Actions?\b|\bruns-on:|\buses:/i;
const SHELL_VARIABLE = /(?<!\\)\$\{([A-Z_][A-Z\d_]*)(?::-[^{}\n]*)?\}/g;
const LONE_SHELL_VARIABLE = /^\$(?:\{([A-Za-z_]\w*)(?::-[^{}\n]*)?\}|([A-Z_][A-Z\d_]*))$/;
/** Every shell has these, so their being set says nothing of what was meant. */
const ALWAYS_SET = /^(HOME|PATH|PWD|USER|SHELL|TMPDIR|LANG|TERM|HOSTNAME)$/;

/** Whether Markdown marks the text at `index` as code. */
function isInCode(text: string, index: number): boolean {
  return [...text.matchAll(CODE)].some((code) => code.index < index && index < code.index + code[0].length);
}

/** Reports a variable in `text`, unless the text only quotes code that reads it. `fix` is given its name. */
export function checkVariable(text: string, candidate: Candidate, at: Spot, fix: (name: string) => string): void {
  const { index, variable = "" } = candidate;
  const dollar = text[index - 1] === "$" ? "$" : "";
  const written = dollar + candidate.text;
  const isEscaped = text[index - dollar.length - 1] === "\\";
  const isWorkflowCode = written.startsWith("${{") && ABOUT_WORKFLOWS.test(text);
  if (isEscaped || isWorkflowCode || isInCode(text, index)) return;
  report(at, `${written} is not filled in: text cannot read the environment`, fix(variable), { text: written });
}

/** The fix for text that takes placeholders. */
export function useAnInput(name: string): string {
  const input = name.toLowerCase();
  return `declare an input, write {inputs.${input}}, and give it with -i ${input}="$${name}"`;
}

/** Reports a value that is nothing but `${NAME}` or `$NAME`, where no shell will see it. */
export function checkLoneVariable(text: string, at: Spot, { env }: Context, fix: (name: string) => string): void {
  const [, braced, bare] = LONE_SHELL_VARIABLE.exec(text) ?? [];
  // $TSLA may be just that.
  const isVariable = bare !== undefined && (env[bare] !== undefined || bare === at.path.at(-1));
  const name = isVariable ? bare : braced;
  if (name) report(at, `${text} is not filled in: no shell reads this value`, fix(name));
}

/** `${NAME}` in a longer text may well be shell code. It is only pointed out, and only if that variable is set. */
export function noticeShellVariables(text: string, { source, path }: Spot, { env, notices }: Context): void {
  for (const { 0: written, 1: name = "", index } of text.matchAll(SHELL_VARIABLE)) {
    if (env[name] === undefined || ALWAYS_SET.test(name) || isInCode(text, index)) continue;
    notices.push(
      `${shownPath(source.file)}: ${written} in ${pathText(path)} stays as it is; for its value, ${useAnInput(name)}`,
    );
  }
}
