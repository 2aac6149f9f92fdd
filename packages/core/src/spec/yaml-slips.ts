import { isMap, isScalar, type ParsedNode, type YAMLError } from "yaml";

/** A mistake in YAML text, between two offsets. */
export interface Slip {
  from: number;
  to: number;
  message: string;
  fix?: string;
}

const CORE_TAG = /^tag:yaml\.org,2002:(str|int|float|bool|null|map|seq)$/;
const PLACEHOLDER = /^\{\s*(\{[^{}]*\}|(previous|item|inputs|tasks)(\.[^\s{}:,]+)?)\s*\}$/;

function lineAround(text: string, offset: number): { start: number; end: number } {
  const end = text.indexOf("\n", offset);
  return { start: offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1, end: end < 0 ? text.length : end };
}

const quoted = (text: string) => (text.length > 60 ? "put it in quotes" : `put it in quotes: ${JSON.stringify(text)}`);

/** Valid YAML that doesn't say what its author meant. `meant` is the text that they had in mind. */
export function trapIn(node: ParsedNode, text: string): (Slip & { meant?: string }) | undefined {
  const [from, to] = node.range;
  if (node.tag && !CORE_TAG.test(node.tag)) {
    const start = Math.max(0, text.lastIndexOf(node.tag.replace("tag:yaml.org,2002:", "!!"), from));
    const meant = text.slice(start, Math.min(to, lineAround(text, start).end)).trim();
    const message = "YAML reads text that starts with ! as a tag";
    return { from: start, to: start + meant.length, message, fix: quoted(meant), meant };
  }
  if (isMap(node) && node.flow && node.items.length === 1 && PLACEHOLDER.test(text.slice(from, to))) {
    const meant = text.slice(from, to);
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
  return undefined;
}

/** The first syntax error alone: those after it mostly follow from it. */
export function explainSyntax(errors: YAMLError[], text: string): Slip[] {
  const error = errors.reduce((first, other) => (other.pos[0] < first.pos[0] ? other : first));
  const [from, to] = error.pos;
  const { start, end } = lineAround(text, from);
  const line = text.slice(start, end);
  const slip = (message: string, fix?: string) => [{ from, to, message, fix }];
  if (error.code === "MULTIPLE_DOCS") return slip("this file holds more than one YAML document", "remove this ---");
  if (error.code === "RESOURCE_EXHAUSTION") return slip("this is nested too deeply");
  if (error.code === "TAB_AS_INDENT") return slip("YAML cannot be indented with tabs", "indent with spaces");
  if (/^\s*[\u00a0\u3000]/.test(line.slice(0, 200)))
    return slip("this line is indented with no-break spaces", "use plain spaces");
  if (error.code === "BAD_DQ_ESCAPE") {
    return slip("a backslash in double quotes starts an escape", "double the backslash, or use single quotes");
  }
  const value = /^[\s-]*\w+: +(\S.*)$/.exec(line.slice(0, 2000))?.[1]?.trim() ?? "";
  const cause = /^(\{[\w{][^:]*\}|[!@`%*])/.test(value)
    ? `YAML reads text that starts with ${value[0]} as something else`
    : /^[^"'[{].*:( |$)/.test(value)
      ? 'YAML reads ": " in unquoted text as the start of a map'
      : undefined;
  if (cause) return [{ from: start + line.indexOf(value), to: end, message: cause, fix: quoted(value) }];
  const fix = /INDENT|IMPLICIT_KEY/.test(error.code) ? "check the indentation of this line and the next" : undefined;
  return slip(`this is not valid YAML: ${error.message.replace(/^./, (first) => first.toLowerCase())}`, fix);
}
