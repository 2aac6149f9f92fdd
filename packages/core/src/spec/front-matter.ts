import { parseDocument } from "yaml";

export interface Field {
  key: string;
  value: unknown;
  /** Counted from 0 among the lines given. */
  line: number;
}

const KEY = /^([^\w#]*)([A-Za-z][\w-]*)["']?\s*[:：=](.*)$/;

/**
 * The fields of front matter that is meant as YAML but often is not: descriptions hold unquoted colons and run over
 * lines. So where the whole will not parse, each field is parsed alone, and one that still will not is plain text.
 * A key that `matters` is then found however it is indented.
 */
export function readFields(lines: string[], matters: (key: string) => boolean): Field[] {
  const whole = parseYaml(lines.join("\n"));
  if (typeof whole === "object" && whole !== null && !Array.isArray(whole)) {
    const lineOf = (key: string) => lines.findIndex((line) => KEY.exec(line)?.[2] === key);
    return Object.entries(whole).map(([key, value]) => ({ key, value, line: Math.max(lineOf(key), 0) }));
  }
  const blocks: { key: string; line: number; text: string }[] = [];
  for (const [line, source] of lines.entries()) {
    const [, indent, key, text = ""] = KEY.exec(source) ?? [];
    const open = blocks.at(-1);
    if (key && (!indent || matters(key))) blocks.push({ key, line, text });
    else if (open) open.text += `\n${source}`;
  }
  return blocks.map(({ key, line, text }) => {
    const field = parseYaml(`value: ${text}`) as { value: unknown } | undefined;
    return { key, line, value: field ? field.value : text.trim() };
  });
}

function parseYaml(text: string): unknown {
  try {
    const document = parseDocument(text, { logLevel: "silent" });
    return document.errors.length ? undefined : document.toJS();
  } catch {
    return undefined;
  }
}
