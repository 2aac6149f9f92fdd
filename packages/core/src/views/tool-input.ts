import { asText } from "../graph/render.ts";
import { jsonOrNothing } from "../spec/data-text.ts";
import { isMap } from "../spec/values.ts";

/** A tool call's arguments for reading: the first of them in short, and all of them with text left unescaped. */
export function toolInput(json: string): { first: string; all: string } {
  const input = jsonOrNothing(json);
  if (!isMap(input)) return { first: json.slice(0, 200), all: json };
  const entries = Object.entries(input).map(([name, value]) => ({
    name,
    text: asText(value),
  }));
  return {
    first: entries[0]?.text.slice(0, 200) ?? "",
    all: entries.map(({ name, text }) => `${name}:${text.includes("\n") ? "\n" : " "}${text}`).join("\n"),
  };
}
