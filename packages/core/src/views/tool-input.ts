import type { Json } from "@wavework/sdk";

/** A tool call's arguments for reading: the first of them in short, and all of them with text left unescaped. */
export function toolInput(json: string): { first: string; all: string } {
  let input: Json;
  try {
    input = JSON.parse(json);
  } catch {
    input = null;
  }
  if (typeof input !== "object" || input === null) return { first: json.slice(0, 200), all: json };
  const entries = Object.entries(input).map(([name, value]) => ({
    name,
    text: typeof value === "string" ? value : JSON.stringify(value),
  }));
  return {
    first: entries[0]?.text.slice(0, 200) ?? "",
    all: entries.map(({ name, text }) => `${name}:${text.includes("\n") ? "\n" : " "}${text}`).join("\n"),
  };
}
