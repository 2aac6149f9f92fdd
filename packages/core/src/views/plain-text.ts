import { printable } from "../diagnostics/printable.ts";

// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code begins with one
const COLOUR_CODES = /\u001b\[[\d;:]*[mK]/g;

/** Untrusted text as it is shown: without the colour codes that commands print, and with a mark for any other control character. */
export const plainText = (text: string): string => printable(text.replace(COLOUR_CODES, ""));
