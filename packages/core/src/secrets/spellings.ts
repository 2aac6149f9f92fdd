// The ways that a secret is written in the files and output that hold it. Each works a character at a time, so a part
// of a value is spelled as a part of the whole.

const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);

const unicodeEscape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

export const SPELLINGS = {
  plain: (text: string) => text,
  json: inJson,
  "json-twice": (text: string) => inJson(inJson(text)),
  // PHP, Python and Go each escape more than JSON asks.
  "json-slash": (text: string) => inJson(text).replaceAll("/", "\\/"),
  "json-ascii": (text: string) => inJson(text).replace(/[\u0080-\uffff]/g, unicodeEscape),
  "json-html": (text: string) => inJson(text).replace(/[<>&]/g, unicodeEscape),
  url: (text: string) => new URLSearchParams({ "": text }).toString().slice(1).replaceAll("+", "%20"),
  "url-component": (text: string) => encodeURIComponent(Buffer.from(text).toString()),
  "url-decoded": (text: string) =>
    text.replace(/%([2-7][\da-f])/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16))),
  xml: (text: string) => text.replace(/[&<>"]/g, (character) => ENTITIES[character] ?? character),
};

export type Spelling = keyof typeof SPELLINGS;

/** Most keys are spelled the same everywhere. */
export const spellingsOf = (text: string): Spelling[] =>
  /^[\w.-]*$/.test(text) ? ["plain"] : (Object.keys(SPELLINGS) as Spelling[]);
