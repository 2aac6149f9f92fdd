import { isCollection, isMap, isPair, isScalar, type ParsedNode, type YAMLError } from "yaml";

/** A mistake in YAML text, between two offsets. */
export interface Slip {
  from: number;
  to: number;
  message: string;
  fix?: string;
}

export const NO_BREAK = { message: "this line has a no-break space", fix: "use plain spaces" };

const CORE_TAG = /^tag:yaml\.org,2002:(str|int|float|bool|null|map|seq)$/;
const PLACEHOLDER = /\{\s*(\{[^{}]*\}|(previous|item|inputs|tasks|case(?=\.))(\.[^\s{}:,]+)?)\s*\}/y;

function lineAround(text: string, offset: number): { start: number; end: number } {
  const end = text.indexOf("\n", offset);
  return { start: offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1, end: end < 0 ? text.length : end };
}

const quoted = (text: string) => (text.length > 60 ? "put it in quotes" : `put it in quotes: ${JSON.stringify(text)}`);

function placeholderAt(text: string, offset: number): string | undefined {
  PLACEHOLDER.lastIndex = offset;
  return PLACEHOLDER.exec(text)?.[0];
}

/** Valid YAML that doesn't say what its author meant. `meant` is the text that they had in mind. */
export function trapIn(node: ParsedNode, text: string): (Slip & { meant?: string }) | undefined {
  const [from, to] = node.range;
  if (node.tag && !CORE_TAG.test(node.tag)) {
    const start = Math.max(0, text.lastIndexOf(node.tag.replace("tag:yaml.org,2002:", "!!"), from));
    const meant = text.slice(start, Math.min(to, lineAround(text, start).end)).trim();
    const message = "YAML reads text that starts with ! as a tag";
    return { from: start, to: start + meant.length, message, fix: quoted(meant), meant };
  }
  const meant = isMap(node) && node.flow && node.items.length === 1 && placeholderAt(text, from);
  if (meant) {
    return { from, to, message: `YAML reads an unquoted ${meant} as a map`, fix: quoted(meant), meant };
  }
  if (
    isScalar(node) &&
    node.type === "PLAIN" &&
    typeof node.value === "string" &&
    /^ #\d/.test(text.slice(to, to + 3))
  ) {
    const { end } = lineAround(text, to);
    const message = "YAML reads the rest of this line as a comment";
    return { from: to + 1, to: end, message, fix: `${quoted(text.slice(from, end))}, or a space after the #` };
  }
  return isCollection(node) && node.flow ? trapInBrackets(node.items) : undefined;
}

/** What is meant as JSON, or near it, and what YAML takes for plain text instead. */
const NEAR_JSON = [
  { text: /(^|\s)(\/\/|\/\*+)\s/, message: "YAML reads this comment as text", fix: "start a comment with #" },
  {
    text: /^[“„‘][^“”‘’]*([“”’]|$)$/,
    message: "YAML reads curly quotes as part of the text",
    fix: 'use straight ones: "',
  },
];

function trapInBrackets(entries: unknown[]): Slip | undefined {
  const nodes = entries.flatMap((entry) => (isPair(entry) ? [entry.key, entry.value] : [entry]));
  const loneKeys = new Set(entries.map((entry) => isPair(entry) && entry.value === null && entry.key));
  for (const node of nodes) {
    if (!isScalar(node) || node.type !== "PLAIN") continue;
    const [from = 0, to = 0] = node.range ?? [];
    const source = node.source ?? "";
    const trap = NEAR_JSON.find(({ text }) => text.test(source));
    if (trap) return { from, to, message: trap.message, fix: trap.fix };
    if (loneKeys.has(node) && /^[\w-]+[:=]/.test(source))
      return {
        from,
        to,
        message: `YAML reads ${source} as a key with no value`,
        fix: "write KEY: VALUE, with a space",
      };
  }
  return undefined;
}

/** The first syntax error, and later text that wants quotes. Other errors after the first mostly follow from it. */
export function explainSyntax(errors: YAMLError[], text: string): Slip[] {
  const inOrder = errors.toSorted((a, b) => a.pos[0] - b.pos[0]).slice(0, 1000);
  const noBreak = inOrder[0] && noBreakNear(inOrder[0], text);
  if (noBreak) return [noBreak];
  return inOrder.flatMap((error, index) => wantsQuotes(error, text) ?? (index === 0 ? explain(error, text) : []));
}

/** A no-break space in a line's indentation or after its key. YAML may notice only on the next line. */
function noBreakNear({ pos: [from] }: YAMLError, text: string): Slip | undefined {
  const own = lineAround(text, from).start;
  for (const start of [own, lineAround(text, Math.max(0, own - 1)).start]) {
    const lead = /^[ -]*([\w-]+:)?[\u00a0\u3000]/.exec(text.slice(start, start + 200))?.[0];
    if (lead) return { from: start + lead.length - 1, to: start + lead.length, ...NO_BREAK };
  }
  return undefined;
}

function wantsQuotes({ code, pos: [from] }: YAMLError, text: string): Slip | undefined {
  if (!/^(BLOCK_AS_IMPLICIT_KEY|UNEXPECTED_TOKEN|BAD_SCALAR_START|MISSING_CHAR|TAG_RESOLVE_FAILED)$/.test(code))
    return undefined;
  const { start, end } = lineAround(text, from);
  const [, lead = "", value = ""] = /^([ -]*\w+: +)(\S.*)$/.exec(text.slice(start, Math.min(end, start + 2000))) ?? [];
  const slip = (message: string) => ({ from: start + lead.length, to: end, message, fix: quoted(value.trim()) });
  if (from < start + lead.length) return undefined;
  if (/^(\{[\w{][^:]*\}|[!@`%*])/.test(value))
    return slip(`YAML reads text that starts with ${value[0]} as something else`);
  return /^[^"'[{].*:( |$)/.test(value) ? slip('YAML reads ": " in unquoted text as the start of a map') : undefined;
}

function explain({ code, message, pos: [from, to] }: YAMLError, text: string): Slip {
  const slip = (cause: string, fix?: string) => ({ from, to, message: cause, fix });
  const { start } = lineAround(text, from);
  // Between brackets, as in JSON, tabs are allowed.
  const startsWithTab = /^ *\t/.test(text.slice(start, from + 1)) && !/^\s*[[{]/.test(text);
  if (code === "MULTIPLE_DOCS") return slip("this file holds more than one YAML document", "remove this ---");
  if (code === "RESOURCE_EXHAUSTION") return slip("this is nested too deeply");
  if (code === "TAB_AS_INDENT" || startsWithTab) return slip("YAML cannot be indented with tabs", "indent with spaces");
  if (code === "BAD_DQ_ESCAPE") {
    return slip("a backslash in double quotes starts an escape", "double the backslash, or use single quotes");
  }
  const line = text.slice(start, start + 200);
  if (line.startsWith("```")) return slip("this is a Markdown fence, not YAML", "remove it, and the one at the end");
  if (/^\s*\/[/*]/.test(line)) return slip("this is not a YAML comment", "start a comment with #");
  const fix =
    /INDENT|IMPLICIT_KEY/.test(code) || message.includes("- indicator") ? "check the indentation here" : undefined;
  return slip(`this is not valid YAML: ${message.replace(/^./, (first) => first.toLowerCase())}`, fix);
}
