// The images and PDFs of a request: which can go whole, and what they may cost.

import type { FilePart, ModelRequest, Part } from "@wavework/sdk";
import { Failure } from "../control/control.ts";
import type { Route } from "./gateway.ts";

/** A PDF's page is billed as its text and as an image. This is a letter-sized one at 150 dots an inch. */
const PAGE = { width: 1275, height: 1650 };

export const filesOf = ({ messages }: ModelRequest): FilePart[] =>
  messages
    .flatMap((message) => (message.role === "user" && message.parts) || [])
    .filter((part) => part.kind === "file");

/** Puts text in the place of each file that the route cannot take. Throws a `Failure` if one has no text. */
export function partsFor({ takes, tier, model }: Route, parts: Part[]): Part[] {
  return parts.map((part) => {
    if (part.kind === "text" || takes?.(part.mediaType)) return part;
    if (!part.required) return { kind: "text", text: part.text };
    const what = part.pages ? "has no text, so it may be a scan" : "is an image";
    const fix = part.pages ? "use a provider that takes PDFs, or attach its pages as images" : "use another provider";
    throw new Failure(`${part.name} ${what}, and tier "${tier}" (${model}) gets it only as text: ${fix}`, {
      final: true,
    });
  });
}

/** The most tokens that a file costs besides its text. */
export function fileTokens(
  model: string,
  { width = PAGE.width, height = PAGE.height, pages = 1 }: Pick<FilePart, "width" | "height" | "pages">,
): number {
  const patches = (side: number) => Math.ceil(width / side) * Math.ceil(height / side);
  // Claude bills a token for each patch of 28 pixels, and scales a larger image down.
  if (/claude/i.test(model)) return pages * Math.min(patches(28), 4784);
  // This model bills by tiles, at many times the tokens of others.
  if (/gpt-4o-mini/i.test(model)) return pages * (2833 + 5667 * Math.min(patches(512), 8));
  // OpenAI bills patches of 32 pixels, times a factor that is highest where their number is capped lowest.
  const byPatches = Math.max(Math.min(patches(32), 1536) * 2.46, Math.min(patches(32), 10_000) * 1.2);
  // Models that bill by tiles, or a flat amount, stay below this floor.
  return pages * Math.ceil(Math.max(byPatches, 1500));
}
